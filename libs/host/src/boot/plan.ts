import { messageOf, wasInterrupted } from '@hostkeel/host-model';
import type { Effect, Occasion } from '../effects/effect.js';
import { rebootsLeft } from '../state/reboots.js';
import { decideArguments } from './decide.js';
import { minus, runningArguments } from './lists.js';
import { lengthProblem, orderWarnings, problemWith } from './problems.js';
import { findServing } from './serving.js';

const FIELD = 'spec.kernelArguments';
const LABEL = 'write the kernel arguments';

/** With no argument asked for and none to take back, it runs no program. */
export async function planKernelArguments(occasion: Occasion): Promise<Effect> {
  const { store, system, backEnds, desired, committed, plan, switchesImage, findings } = occasion;
  const [before, wanted] = [committed?.kernelArguments ?? [], desired.kernelArguments];
  const record = plan.previous?.boot;
  const had = record?.added ?? [];
  const untouched: Effect = { changes: [], operations: [], inverses: [], record: { boot: record } };
  if (wanted.length + had.length === 0) return { ...untouched, record: {} };

  const refusesAny = (list: readonly string[], why: (argument: string) => string | undefined): boolean =>
    list.filter((argument) => {
      const problem = why(argument);
      if (problem !== undefined) findings.refuse(`${FIELD}: ${argument}`, problem);
      return problem !== undefined;
    }).length > 0;
  // Only what is newly asked for may hold up an update. The record stays, so a later one tries again.
  const cannot = (cause: string): Effect => {
    const text = `Hostkeel cannot set kernel arguments on this host (${cause})`;
    if (minus(wanted, before).length === 0) findings.warn(FIELD, `${text}, so they stay as they are`);
    else findings.refuse(FIELD, `${text}; mend that, or remove the field from the MachineConfig`);
    return untouched;
  };
  if (refusesAny(wanted, problemWith)) return untouched;
  const tools = { backEnds, programs: system.programs };
  const serving = await findServing(tools, had.length > 0 ? record?.backEnd : undefined);
  if (typeof serving === 'string') return cannot(serving);

  const { name: backEnd, tool, programs, boot } = serving;
  const running = runningArguments(store.tree);
  const decision = decideArguments({ before, wanted, added: had, boot, running });
  const { own, added, removed, changes } = decision;
  const next = { boot: wanted.length > 0 ? { backEnd, added } : undefined };
  if (!decision.writes) return { ...untouched, record: next };

  const obstacle = (argument: string): string | undefined =>
    tool.obstacle(argument)?.concat('; spell it otherwise, or remove it');
  if (refusesAny(added, obstacle)) return untouched;
  const tooLong = lengthProblem(running, had, added);
  if (tooLong) findings.refuse(FIELD, tooLong);
  for (const warning of orderWarnings(decision)) findings.warn(FIELD, warning);
  const lists = await tool
    .resolve({ own, from: had, to: added, switchesImage }, programs)
    .catch((error: unknown) => {
      if (wasInterrupted(error)) throw error;
      return `${backEnd}: ${messageOf(error)}`;
    });
  if (typeof lists === 'string') return cannot(lists);

  const { apply, undo, fallback } = lists;
  const reboots = changes.some(({ drift }) => !drift);
  // Another deployment would take the old image's place as the one to return to.
  const retries = switchesImage ? 0 : Math.max(0, rebootsLeft(store, plan.next.configDigest) - 1);
  // Putting drift right never holds up an update.
  const optional = !reboots && minus(had, added).length === 0;
  return {
    changes,
    operations: apply.map((program) => ({ do: 'run', label: LABEL, program, optional })),
    inverses: undo.map((program) => ({ label: 'put the kernel arguments back', program })),
    record: next,
    ...(reboots && { cmdline: { wanted, added, removed, backEnd, apply, retries, fallback } }),
  };
}
