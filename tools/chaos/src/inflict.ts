import { FAULTS } from './faults.js';
import { type Fault, type Kind, KINDS } from './schedule.js';
import type { Stage } from './stage.js';

/** With more, two cores do little but restart processes. */
const MOST_AT_ONCE = 4;
/** How long a fault waits for some node to be updating. */
const LULL_MS = 3000;
const POLL_MS = 20;

export interface FaultCounts {
  byKind: Record<Kind, number>;
  /** Those that struck while a node was updating. */
  inFlight: number;
  /** Those that struck before an earlier one was over. */
  overlapping: number;
}

export function noFaults(): FaultCounts {
  const byKind = Object.fromEntries(KINDS.map((kind) => [kind, 0])) as Record<Kind, number>;
  return { byKind, inFlight: 0, overlapping: 0 };
}

/** Strikes in the schedule's order, and resolves when every victim is back. */
export async function inflict(
  stage: Stage,
  schedule: Fault[],
  counts: FaultCounts,
  onStrike: (count: number) => void,
): Promise<void> {
  const { trial, watcher } = stage;
  const busy = new Set<string>();
  const blows: Promise<unknown>[] = [];
  for (const fault of schedule) {
    await trial.pause(fault.pauseMs);
    const impatient = performance.now() + LULL_MS;
    const { target, strike } = await trial.persist(
      `a chance for ${fault.kind}`,
      () => {
        const blow = FAULTS[fault.kind](stage, fault, busy);
        if (!blow || busy.has(blow.target) || busy.size >= MOST_AT_ONCE)
          throw new Error(`${[...busy].join(', ')} did not come back`);
        if (!watcher.inFlight && performance.now() < impatient) throw new Error('no node is updating');
        return blow;
      },
      POLL_MS,
    );
    counts.byKind[fault.kind]++;
    if (watcher.inFlight) counts.inFlight++;
    if (busy.size > 0) counts.overlapping++;
    const name = `fault ${blows.length + 1}: ${fault.kind} (${target})`;
    trial.note(name);
    busy.add(target);
    const over = (result: unknown): void => {
      trial.note(`${name} is over${typeof result === 'string' ? `: ${result}` : ''}`);
      busy.delete(target);
    };
    blows.push(trial.guard(strike().then(over)));
    onStrike(blows.length);
  }
  await Promise.all(blows);
}
