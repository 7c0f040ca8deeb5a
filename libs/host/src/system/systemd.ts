import { uptime } from 'node:os';
import { unlessInterrupted } from '@hostkeel/host-model';
import { Tree } from '../disk/tree.js';
import { GUARD_TIMER, GUARD_UNITS } from '../guard/units.js';
import { checkRunner } from './checks.js';
import { healthChecks } from './health.js';
import { hostPrograms, type OnHost } from './host-programs.js';
import { runningKernel } from './kernel.js';
import { realLauncher, type Launcher } from './launcher.js';
import {
  argumentsOf,
  PROGRAM_DIRECTORIES,
  REBOOT_ARGUMENTS,
  type GuardTimer,
  type System,
} from './system.js';
import { upgradeRunner } from './upgrade-unit.js';

const NOT_LOADED = 5;
const SELINUX_SIGN = '/sys/fs/selinux/enforce';
const RESTORECON = ['/usr/sbin/restorecon', '/sbin/restorecon', '/usr/bin/restorecon'];
const PATHS_PER_RUN = 200;

/** The machine whose root file system is at `root`. */
export function systemdSystem(root: string, launcher: Launcher = realLauncher): System {
  const onHost = hostPrograms(root, launcher);
  const tree = new Tree(root);
  const has = (path: string): boolean => tree.has(tree.resolve(path));
  const hasProgram = (program: string): boolean =>
    PROGRAM_DIRECTORIES.some((directory) => has(`${directory}/${program}`));

  return {
    async bootId() {
      const id = (await launcher.proc('sys/kernel/random/boot_id')).trim();
      if (id === '') throw new Error('the kernel does not give its boot id; mount /proc');
      return id;
    },
    uptimeMs: () => Promise.resolve(Math.round(uptime() * 1000)),
    async run(command) {
      await onHost('wait', argumentsOf(command), command.verb === 'stop' ? [0, NOT_LOADED] : [0]);
    },
    runUpgrade: upgradeRunner(tree, root, launcher, onHost),
    invocation: async (unit) =>
      (await onHost('read', ['systemctl', 'show', '--property=InvocationID', '--', unit]))
        .trim()
        .replace('InvocationID=', ''),
    async reboot() {
      await onHost('detach', REBOOT_ARGUMENTS);
    },
    ...healthChecks(onHost, launcher),
    async relabel(paths) {
      const restorecon = has(SELINUX_SIGN) ? RESTORECON.find(has) : undefined;
      for (let from = 0; restorecon !== undefined && from < paths.length; from += PATHS_PER_RUN) {
        await onHost('read', [restorecon, '-i', '--', ...paths.slice(from, from + PATHS_PER_RUN)]);
      }
    },
    // The host's own program reads it, as a container has its own values for some keys.
    sysctl: (key) =>
      onHost('read', ['sysctl', '-n', '--', key]).then(
        (text) => (text.trim().includes('\n') ? undefined : text.trim()),
        unlessInterrupted(() => undefined),
      ),
    check: checkRunner(root, launcher),
    loadedModules: async () => (await launcher.proc('modules')).match(/^\S+/gm) ?? [],
    kernel: runningKernel(tree, onHost, () => hasProgram('modprobe')),
    programs: {
      has: hasProgram,
      run: (args, options) => onHost('read', args, [0], options?.timeoutMs),
    },
    timer: guardTimer(onHost),
  };
}

/** A daemon-reload also takes in others' unit edits, so it comes only where systemd cannot do without. */
function guardTimer(onHost: OnHost): GuardTimer {
  const reload = (): Promise<string> => onHost('wait', ['systemctl', 'daemon-reload']);
  const start = (): Promise<string> => onHost('read', ['systemctl', 'start', GUARD_TIMER]);
  return {
    async start() {
      await start().catch(() => reload().then(start));
    },
    async stop() {
      await onHost('wait', ['systemctl', 'stop', ...GUARD_UNITS], [0, NOT_LOADED]);
      const loaded = await onHost('read', [
        'systemctl',
        'list-units',
        '--all',
        '--no-legend',
        ...GUARD_UNITS,
      ]);
      if (loaded.trim() !== '') await reload();
    },
  };
}
