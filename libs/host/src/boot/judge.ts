import { messageOf, printable } from '@hostkeel/host-model';
import { JOURNAL, STATE } from '../state/layout.js';
import { countReboot } from '../state/reboots.js';
import type { Store } from '../state/store.js';
import type { OsTools } from '../system/back-ends.js';
import type { System } from '../system/system.js';
import type { Header } from '../transaction/journal.js';
import { runningArguments } from './lists.js';
import { findServing } from './serving.js';
import { faultIn } from './terms.js';

/** Throws if the boot configuration already shows that a reboot would be in vain. */
export async function confirmConfigured(tools: OsTools, { cmdline }: Header): Promise<void> {
  const serving = cmdline && (await findServing(tools, cmdline.backEnd));
  if (!cmdline || typeof serving !== 'object') return;
  const { next, place } = serving.boot;
  const fault = faultIn(next, cmdline);
  if (fault === undefined) return;
  const mend = 'look for a setting of the boot loader that overrides them';
  throw new Error(printable(`the kernel arguments were written, but ${place} ${fault}; ${mend}`));
}

/**
 * Judges the boot that runs. If that calls for another try, it prepares one and names the marker for its reboot.
 * It throws once the tries are used up. guard/cmdline.sh does the same.
 */
export async function nextTry(
  store: Store,
  system: System,
  header: Header,
  bootId: string,
): Promise<string | undefined> {
  const { cmdline } = header;
  const fault = cmdline && faultIn(runningArguments(store.tree), cmdline);
  if (!cmdline || fault === undefined) return undefined;
  const asked = `${JOURNAL.cmdline}-${bootId}-asked`;
  if (store.has(STATE.transaction, asked)) return asked;
  const tries = store.tree
    .list(store.path(STATE.transaction))
    .filter((name) => /^cmdline-.*-asked$/.test(name));
  if (tries.length >= cmdline.retries) {
    const reboots = tries.length === 0 ? 'the reboot' : `${tries.length + 1} reboots`;
    const mend = `check that the host boots the entry that ${cmdline.backEnd} writes`;
    throw new Error(printable(`after ${reboots}, /proc/cmdline ${fault}; ${mend}`));
  }
  for (const program of cmdline.apply) {
    await system
      .run({ verb: 'run', program, label: 'write the kernel arguments' })
      .catch((cause: unknown) => {
        throw new Error(`cannot write the kernel arguments again: ${messageOf(cause)}`, { cause });
      });
  }
  countReboot(store, header, tries.length + 1);
  return asked;
}
