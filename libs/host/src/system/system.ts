import type { Check } from '@hostkeel/host-model';
import type { HostPrograms } from '@hostkeel/plugin-api';
import type { Attributes, Shape } from '../disk/node.js';

/** What is asked of the host, short of a reboot. */
export type Command =
  | { verb: 'daemon-reload' }
  | { verb: 'restart' | 'reload' | 'stop'; unit: string }
  | { verb: 'run'; program: string[]; label?: string };

/** The running machine, as opposed to its files. */
export interface System {
  bootId(): Promise<string>;
  /** Only a difference within one boot means anything: a container sees the uptime of its kernel. */
  uptimeMs(): Promise<number>;
  run(command: Command): Promise<void>;
  /** Runs a package manager with the guard's clock stopped, however long it takes. Absent where no unit runs. */
  runUpgrade?(program: readonly string[]): Promise<void>;
  /** Changes with each start of the unit, and is empty if it has had none. Absent where no unit runs. */
  invocation?(unit: string): Promise<string>;
  /** Asks for a reboot, and may return before it happens. Asking twice in one boot reboots once. */
  reboot(): Promise<void>;
  /** What works now, of the things that no change may break. */
  vitals(kubeletUnits: readonly string[]): Promise<Vitals>;
  /** One sentence for each of these units that is not working, and for each vital sign that has gone. */
  health(units: readonly string[], expected?: Expectation): Promise<string[]>;
  /** Gives paths the SELinux labels that the host's policy has for them. */
  relabel(paths: readonly string[]): Promise<void>;
  /** A kernel parameter's present value, if it can be read. Absent where no kernel runs. */
  sysctl?(key: string): Promise<string | undefined>;
  /** Repeats a check until it passes or its time is up. Then it completes "it ...", and never with the output. */
  check(check: Check, options?: { once?: boolean; interrupted?: () => boolean }): Promise<string | undefined>;
  loadedModules(): Promise<string[]>;
  /** Absent where no kernel runs. */
  readonly kernel?: Kernel;
  /** For back ends. Absent where no program may run. */
  readonly programs?: HostPrograms;
  /** Absent where nothing would run the guard. */
  readonly timer?: GuardTimer;
  /** Present where the process may not change owners. */
  readonly attributes?: RecordedAttributes;
}

/** The host's kernel, as its own processes see it. */
export interface Kernel {
  /** A file under /proc/sys or /sys/module. Undefined if there is none. */
  read(path: string): Promise<KernelValue | undefined>;
  list: (directory: string) => string[];
  catalog(): ModuleCatalog;
}

export interface KernelValue {
  /** Absent if it cannot be read. */
  value?: string;
  writable: boolean;
}

export interface ModuleCatalog {
  release: string;
  /** Each module that can be loaded, with all that it needs. */
  needs: ReadonlyMap<string, string[]>;
  aliases: ReadonlyMap<string, string>;
  builtIn: ReadonlySet<string>;
  /** What /sys/module lists: the loaded ones, and some that are built in. */
  present: ReadonlySet<string>;
  /** Why no module can be loaded or unloaded. */
  obstacle?: string;
}

export interface Vitals {
  /** The kubelet's units that are active. */
  kubeletUnits: readonly string[];
  /** The kubelet answers on its health port. */
  healthz: boolean;
  defaultRoute: boolean;
}

export const NO_VITALS: Vitals = { kubeletUnits: [], healthz: false, defaultRoute: false };

export interface Expectation {
  vitals: Vitals;
  /** How long things may take to come up. */
  patienceMs: number;
  /** Ends the wait early, when the answer no longer matters. */
  interrupted?: () => boolean;
}

/** The timer that runs the guard. The caller looks after the unit files. */
export interface GuardTimer {
  start(): Promise<void>;
  stop(): Promise<void>;
}

/** Stands in for the rights of root. */
export interface RecordedAttributes {
  /** Called as each operation starts, since another process may have written in between. */
  load(): void;
  get(path: string, real: Attributes): Attributes;
  set(path: string, node: Attributes & Pick<Shape, 'kind'>): void;
  /** The mode to put on disk, so that the process does not lock itself out. */
  usableMode(kind: Shape['kind'], mode: number): number;
}

export const PROGRAM_DIRECTORIES: readonly string[] = [
  '/usr/local/sbin',
  '/usr/local/bin',
  '/usr/sbin',
  '/usr/bin',
  '/sbin',
  '/bin',
];

export const REBOOT_ARGUMENTS: readonly string[] = ['systemctl', 'reboot'];

export function argumentsOf(command: Command): string[] {
  if (command.verb === 'run') return command.program;
  return ['systemctl', command.verb, ...('unit' in command ? ['--', command.unit] : [])];
}

export function describeCommand(command: Command): string {
  if (command.verb === 'run') return command.label ?? command.program.join(' ');
  return 'unit' in command ? `${command.verb} ${command.unit}` : command.verb;
}
