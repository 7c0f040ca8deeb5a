import { printable, unlessInterrupted } from '@hostkeel/host-model';
import { causeOf } from '../disk/errors.js';
import { bytes } from '../disk/writer.js';
import { runInverses } from '../effects/run.js';
import { removeUnits } from '../guard/arming.js';
import { readOutcome, readReason } from '../guard/verdict.js';
import { Unfinished, type Progress } from '../host.js';
import { Switch } from '../image/switch.js';
import { prunePackageFiles } from '../packages/files.js';
import { pruneShipped } from '../packages/shipped.js';
import { JOURNAL, STATE } from '../state/layout.js';
import { MAX_REBOOTS } from '../state/reboots.js';
import { pruneRescued } from '../state/rescued.js';
import { readCommitMoves, readUndoSteps } from './journal.js';
import { runAction } from './run-action.js';
import { undoSteps } from './undo.js';
import type { Underway } from './underway.js';

/** Carries out the outcome, whoever decided it. */
export async function finish(open: Underway, settle?: () => void): Promise<Progress> {
  const { store } = open;
  try {
    store.writer.remove(open.path(JOURNAL.reserve));
    settle?.();
    store.writer.sync(open.path());
    const verdict = store.text(STATE.transaction, JOURNAL.outcome);
    if (verdict === JOURNAL.commit) keep(open);
    else if (!(await undo(open))) return { stage: 'rebooting' };
    close(open);
  } catch (error) {
    const reason = readReason(store, STATE.transaction);
    const what = reason === undefined ? 'is unfinished' : `failed (${reason}) and is not fully undone`;
    throw new Unfinished(
      `the change to ${printable(open.header.config)} ${what}: ${causeOf(error)}; nothing is lost, so mend that and try again`,
      { cause: error },
    );
  }
  // Should this fail, the guard finds nothing open at its next run and stops the timer itself.
  await open.system.timer?.stop().catch(() => undefined);
  const outcome = readOutcome(store);
  if (!outcome) throw store.damaged(STATE.last);
  return { stage: 'ended', outcome };
}

function keep(open: Underway): void {
  const { store } = open;
  if (!open.has(JOURNAL.before)) return;
  for (const [from, to] of readCommitMoves(store)) {
    if (store.has(from)) store.writer.move(store.path(from), store.path(to));
  }
  pruneShipped(store, open.header.serial);
}

/** False while the reboot into the old config is still to come. */
async function undo(open: Underway): Promise<boolean> {
  const { store, header } = open;
  // Once the files are back a failure is only reported, as there is nothing else to return to.
  const report = unlessInterrupted((error) => {
    open.addReason(`while undoing, ${causeOf(error)}`);
    return true;
  });
  const image = open.image ?? fallback(open);
  if (!open.has(JOURNAL.undone)) {
    if (image && !(await leaveImage(open, image))) return false;
    const failures = undoSteps(store, header.serial);
    if (failures.length > 0) throw new Error(failures.join('; '));
    await open.system.relabel(readUndoSteps(store).map(({ path }) => path)).catch(report);
    store.writer.replace(open.path(JOURNAL.undone), bytes(`${await open.system.bootId()}\n`));
  }
  const undoneIn = store.text(STATE.transaction, JOURNAL.undone) ?? '';
  const booted = undoneIn !== header.bootId;
  if ((booted || open.has(JOURNAL.written)) && !open.has(JOURNAL.undoActed)) {
    for (const failure of await runInverses(store, open.system)) open.addReason(`while undoing, ${failure}`);
    for (const [index, command] of header.undoCommands.entries()) {
      await runAction(store, open.system, command, `${JOURNAL.undoInvocation}-${index}`).catch(report);
    }
    open.mark(JOURNAL.undoActed);
  }
  // An image that came with no files is wholly gone once the old one has booted.
  if (image && readUndoSteps(store).length === 0) return true;
  if (header.onlyReboots) return true;
  return !header.reboot || !booted || open.rebootFrom(undoneIn, JOURNAL.undoRebootAsked).catch(report);
}

/** The old deployment has its own /etc, with the change still in it. False until the host runs that deployment. */
async function leaveImage(open: Underway, image: Switch): Promise<boolean> {
  const bootId = await open.system.bootId();
  let back = false;
  try {
    back = await image.turnBack(bootId === open.header.bootId);
  } finally {
    // What lies outside /etc is shared, and had better be back before the old image starts, or if it cannot.
    if (!back) undoSteps(open.store, open.header.serial);
  }
  if (back) return true;
  // In case the boot loader starts the new image again, each boot asks for itself.
  const asked = `image-reboot-${bootId}-asked`;
  const tries = open.store.tree.list(open.path()).filter((name) => /^image-reboot-.*-asked$/.test(name));
  if (!open.has(asked) && tries.length >= MAX_REBOOTS) {
    throw new Error('the boot loader does not start the old OS image');
  }
  return (await open.rebootFrom(bootId, asked)) && image.turnBack(false);
}

/** The guard may have begun to leave the deployment that has the new kernel arguments. */
function fallback(open: Underway): Switch | undefined {
  const { cmdline } = open.header;
  if (!cmdline?.fallback || !open.has(JOURNAL.image)) return undefined;
  return new Switch({ ...cmdline.fallback, backEnd: cmdline.backEnd, name: '', digest: '' }, open.tools);
}

function close(open: Underway): void {
  const { store } = open;
  store.writer.removeAll(open.path(JOURNAL.before));
  for (const name of [STATE.config, STATE.record]) store.writer.remove(open.path(name));
  prunePackageFiles(store);
  pruneRescued(store, open.header.serial);
  store.writer.removeAll(store.path(STATE.last));
  removeUnits(store);
  store.writer.move(open.path(), store.path(STATE.last));
}
