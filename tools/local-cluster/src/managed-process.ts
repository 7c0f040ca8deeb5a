import { type ChildProcess, spawn } from 'node:child_process';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { messageOf } from '@hostkeel/host-model';

const READY_TIMEOUT_MS = 120_000;
const STOP_TIMEOUT_MS = 30_000;

/** The exit code, or the signal that ended the process. */
export type Exit = number | NodeJS.Signals;

export interface ClusterProcess {
  /** Sends SIGTERM or `signal` and waits for the exit. A process that hangs on is killed. */
  stop(signal?: NodeJS.Signals): Promise<Exit>;
  /** Starts it again on the same ports, and waits until it is ready. */
  start(): Promise<void>;
  /** Where a Hostkeel process serves /healthz and /readyz, as `http://host:port`. */
  readonly healthUrl?: string;
  readonly logFile: string;
  /** Of its latest start. */
  readonly pid: number | undefined;
}

export interface ProcessSpec {
  name: string;
  program: string;
  args: string[];
  env?: Record<string, string>;
  healthUrl?: string;
  /** Rejects until the process is ready. */
  probe: () => Promise<unknown>;
}

export interface SpawnOptions {
  /** The process outlives this one, and a Ctrl-C at the terminal does not reach it. */
  detached?: boolean;
  onSpawn?: (name: string, pid: number) => void;
}

/** Leaves out the user's proxy settings and ETCD_* or HOSTKEEL_* variables, which would change the cluster. */
export function cleanEnvironment(): NodeJS.ProcessEnv {
  const { PATH, HOME, TMPDIR, LD_LIBRARY_PATH } = process.env;
  return { PATH, HOME, TMPDIR, LD_LIBRARY_PATH };
}

export class ManagedProcess implements ClusterProcess {
  readonly name: string;
  readonly healthUrl?: string;
  #run?: { child: ChildProcess; exit: Promise<Exit> };
  #ended?: string;

  constructor(
    private readonly spec: ProcessSpec,
    readonly logFile: string,
    private readonly options: SpawnOptions = {},
  ) {
    this.name = spec.name;
    this.healthUrl = spec.healthUrl;
  }

  get pid(): number | undefined {
    return this.#run?.child.pid;
  }

  async start(): Promise<void> {
    if (!this.#run || this.#ended) this.#spawn();
    await this.waitUntil(`${this.name} is ready`, this.spec.probe);
  }

  async stop(signal: NodeJS.Signals = 'SIGTERM', timeoutMs = STOP_TIMEOUT_MS): Promise<Exit> {
    if (!this.#run) return 0;
    const { child, exit } = this.#run;
    child.kill(signal);
    const timer = setTimeout(() => child.kill('SIGKILL'), timeoutMs);
    return exit.finally(() => clearTimeout(timer));
  }

  /** Repeats `check` until it passes. If this process or one of `others` ends, shows that one's log at once. */
  async waitUntil(goal: string, check: () => Promise<unknown>, others: ManagedProcess[] = []): Promise<void> {
    const deadline = performance.now() + READY_TIMEOUT_MS;
    while (true) {
      for (const each of [this, ...others]) {
        if (each.#ended) throw each.#failure(`Gave up waiting until ${goal}: ${each.name} ${each.#ended}.`);
      }
      try {
        await check();
        return;
      } catch (error) {
        if (performance.now() > deadline) {
          throw this.#failure(`Gave up waiting until ${goal}: ${messageOf(error)}`);
        }
      }
      await delay(100);
    }
  }

  #spawn(): void {
    const { program, args, env } = this.spec;
    const { detached, onSpawn } = this.options;
    const log = openSync(this.logFile, 'a', 0o600);
    const child = spawn(program, args, {
      env: { ...cleanEnvironment(), ...env },
      stdio: ['ignore', log, log],
      detached,
    });
    closeSync(log);
    this.#ended = undefined;
    const exit = new Promise<Exit>((resolve) => {
      child.once('exit', (code, signal) => {
        this.#ended = signal ? `was ended by ${signal}` : `exited with status ${code ?? 0}`;
        resolve(signal ?? code ?? 0);
      });
      child.once('error', (error) => {
        this.#ended = `could not be run (${error.message})`;
        resolve(127);
      });
    });
    this.#run = { child, exit };
    if (detached) child.unref();
    if (child.pid !== undefined) onSpawn?.(this.name, child.pid);
  }

  #failure(message: string): Error {
    const tail = readFileSync(this.logFile, 'utf8').trimEnd().split('\n').slice(-20);
    return new Error(
      `${message}\nThe end of ${this.logFile}:\n${tail.map((line) => `  ${line}`).join('\n')}`,
    );
  }
}
