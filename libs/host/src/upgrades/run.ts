import { messageOf, wasInterrupted } from '@hostkeel/host-model';
import type { HostPrograms } from '@hostkeel/plugin-api';
import { bytes } from '../disk/writer.js';
import { JOURNAL, STATE } from '../state/layout.js';
import type { Store } from '../state/store.js';
import type { OsTools } from '../system/back-ends.js';
import type { System } from '../system/system.js';
import type { Header } from '../transaction/journal.js';
import { note } from './ledger.js';
import type { UpgradeTerms, Work } from './terms.js';

/** The boot that the host has asked to leave, for the sake of its upgrade. */
export function rebootWantedIn(store: Store): string | undefined {
  return store.text(STATE.transaction, JOURNAL.upgradeReboot);
}

/** Upgrades the packages, unless this transaction has, and notes whether the host then asks for a reboot. */
export async function runUpgrade(
  store: Store,
  system: System,
  tools: OsTools,
  header: Header,
): Promise<void> {
  const { writer } = store;
  const inJournal = (name: string): string => store.path(STATE.transaction, name);
  if (!header.upgrade || store.has(STATE.transaction, JOURNAL.upgraded)) return;
  const { asked, work, shield } = header.upgrade;
  const bootId = await system.bootId();
  let wanted = false;
  try {
    if (work) {
      note(store, asked, { done: false, unsettledIn: bootId });
      writer.replace(inJournal(JOURNAL.upgrading), bytes());
      await upgradeShielded(system, tools, work, shield);
      wanted = await wantsReboot(tools, work);
    }
  } catch (error) {
    if (wasInterrupted(error)) throw error;
    writer.removeAll(store.path(STATE.upgrade));
    throw new Error(`cannot upgrade the packages: ${messageOf(error)}`, { cause: error });
  }
  if (wanted) writer.replace(inJournal(JOURNAL.upgradeReboot), bytes(`${bootId}\n`));
  note(store, asked, { done: true, unsettledIn: wanted ? bootId : undefined });
  writer.replace(inJournal(JOURNAL.upgraded), bytes());
  writer.removeAll(store.path(STATE.upgrade));
}

async function upgradeShielded(
  system: System,
  tools: OsTools,
  { apply }: Work,
  { before, after }: UpgradeTerms['shield'] = { before: [], after: [] },
): Promise<void> {
  const runAll = async (steps: typeof before): Promise<void> => {
    for (const step of steps) await system.run({ ...step, verb: 'run' });
  };
  await runAll(before);
  try {
    for (const program of apply)
      await (system.runUpgrade ? system.runUpgrade(program) : programsOf(tools).run(program));
  } catch (error) {
    if (!wasInterrupted(error)) await runAll(after);
    throw error;
  }
  await runAll(after);
}

function programsOf({ programs }: OsTools): HostPrograms {
  if (!programs) throw new Error('no program of the host can be run');
  return programs;
}

async function wantsReboot(tools: OsTools, { backEnd }: Work): Promise<boolean> {
  if (backEnd === undefined) return true;
  const serving = tools.backEnds.find(({ name }) => name === backEnd)?.upgrades;
  if (!serving) throw new Error(`the back end ${backEnd} is no longer loaded`);
  return serving.wantsReboot(programsOf(tools));
}
