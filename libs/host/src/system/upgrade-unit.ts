import { Interrupted, wasInterrupted } from '@hostkeel/host-model';
import type { Tree } from '../disk/tree.js';
import { STATE, STATE_DIRECTORY } from '../state/layout.js';
import { type OnHost, transient } from './host-programs.js';
import type { Launcher } from './launcher.js';

/** The guard knows it by this name, and stops its clock while it runs. */
const UNIT = 'hostkeel-upgrade.service';
const LOG = `${STATE_DIRECTORY}/${STATE.upgradeLog}`;
const LIMIT_HOURS = 6;
const POLL_MS = 2000;
const NO_TIMEOUT = 0;
const CAUSE_LINES = 8;
const CAUSE_LENGTH = 800;

// A pipe would break with its reader. Without the trap, systemd takes an end by SIGTERM for a success.
const STOPPED = 143;
const LOGGING = `trap 'exit ${STOPPED}' TERM; log=$1; shift; "$@" >"$log" 2>&1`;

const OPTIONS = ['--wait', `--property=RuntimeMaxSec=${LIMIT_HOURS}h`];

/** An argument list whose program runs on if the caller's time is up. */
export function outlastingCaller(args: readonly string[]): string[] {
  return transient('/', [...OPTIONS, '--property=DefaultDependencies=no'], args);
}

/** Runs a package manager for as long as it takes, after any that a process before this one has left running. */
export function upgradeRunner(
  tree: Tree,
  root: string,
  launcher: Launcher,
  onHost: OnHost,
): (args: readonly string[]) => Promise<void> {
  // systemd itself may be upgraded, and does not answer for that moment.
  const ask = (...question: string[]): Promise<string> =>
    onHost('read', ['systemctl', ...question], [0, 1]).catch(async (error: unknown) => {
      if (wasInterrupted(error)) throw error;
      await launcher.pause(POLL_MS);
      return onHost('read', ['systemctl', ...question], [0, 1]);
    });
  const isRunning = async (): Promise<boolean> =>
    /=(active|activating|deactivating)$/m.test(await ask('show', '--property=ActiveState', '--', UNIT));

  return async (args) => {
    while (await isRunning()) await launcher.pause(POLL_MS);
    const logged = ['sh', '-c', LOGGING, 'hostkeel-upgrade', LOG, ...args];
    const run = transient(root, [...OPTIONS, `--unit=${UNIT}`], logged);
    const { status, stderr } = await launcher.launch(run, NO_TIMEOUT);
    if (status === 0) return;
    // It was only the wait that failed, so its outcome is unknown. The program may be repeated.
    if (await isRunning()) throw new Interrupted(`contact with ${UNIT} was lost`);
    if ((await ask('is-system-running')).trim() === 'stopping')
      throw new Interrupted('the host is shutting down');
    if (status === STOPPED) throw new Error(`${UNIT} was stopped, or ran for ${LIMIT_HOURS} hours`);
    const lines = `${tree.text(tree.resolve(LOG)) ?? ''}\n${stderr}`
      .split('\n')
      .filter((line) => line.trim());
    const cause = lines
      .slice(-CAUSE_LINES)
      .map((line) => line.trim())
      .join(' / ')
      .slice(-CAUSE_LENGTH);
    throw new Error(`status ${status}: ${cause} (all its output is in ${LOG})`);
  };
}
