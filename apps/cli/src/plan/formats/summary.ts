import type { PlanReport } from '@hostkeel/overview';

export const TITLE = 'Hostkeel plan';
export const NO_POOL = 'No changes: no pool is affected.';
export const COLUMNS = ['Pool', 'Added', 'Modified', 'Removed', 'Highest cost', 'Drain'];

/** From the least to the most, each with how a summary says it of one pool and of all. */
const COSTS = [
  { word: 'no action', verdict: 'No node would be drained, and nothing restarted.' },
  { word: 'restart or reload', verdict: 'Services would be restarted or reloaded, with no drain.' },
  { word: 'drain, no reboot', verdict: 'Nodes would be drained, but not rebooted.' },
  { word: 'reboot if the host asks', verdict: 'Nodes would be drained, and reboot if their host asks.' },
  { word: 'reboot', verdict: 'Nodes would be drained and rebooted.' },
] as const;

function rankOf({ disruption, reboot }: PlanReport): 0 | 1 | 2 | 3 | 4 {
  if (reboot) return reboot === 'certain' ? 4 : 3;
  return ({ none: 0, restart: 1, drain: 2 } as const)[disruption];
}

/** A pool's cells under COLUMNS, after its name. They hold no text of a user's. */
export function cellsOf(report: PlanReport): string[] {
  const counts = ['added', 'modified', 'removed'].map(
    (direction) => report.changes.filter(({ change }) => change === direction).length,
  );
  return [...counts.map(String), COSTS[rankOf(report)].word, report.disruption === 'drain' ? 'yes' : 'no'];
}

/** The whole plan in a sentence or two. */
export function verdictOf(reports: readonly PlanReport[]): string {
  if (reports.length === 0) return NO_POOL;
  const rank = reports.map(rankOf).reduce((most, each) => (each > most ? each : most));
  const idle = rank === 0 && reports.every(({ changes }) => changes.length === 0);
  return idle ? 'No changes.' : COSTS[rank].verdict;
}
