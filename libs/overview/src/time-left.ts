import type { NodeRow, PoolRow } from './rows.js';
import { barsOf } from './timeline.js';

/** A longer gap between two nodes is a pause, a window or an approval, which says nothing of the pace. */
const LONGEST_COUNTED_GAP_MS = 60_000;

/**
 * How long the pool's other nodes will take at the pace of those that have finished, in milliseconds. Undefined
 * before the first has. It counts no time that the pool will spend paused, stalled or behind a gate.
 */
export function timeLeft(pool: PoolRow, members: readonly NodeRow[]): number | undefined {
  const finished = barsOf(members, pool.target).filter(
    ({ node }) => node.update?.phase === 'Committed' && node.state !== 'waiting',
  );
  let [spent, reached] = [0, finished[0]?.start ?? 0];
  for (const { start, end = start } of finished) {
    spent += Math.min(LONGEST_COUNTED_GAP_MS, Math.max(0, start - reached));
    spent += Math.max(0, end - Math.max(start, reached));
    reached = Math.max(reached, end);
  }
  const left = Math.max(0, pool.machineCount - pool.updatedMachineCount);
  return finished.length > 0 ? (left * spent) / finished.length : undefined;
}
