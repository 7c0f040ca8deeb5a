import type { Changes } from './changes.js';
import type { FaultCounts } from './inflict.js';
import { BUDGETS, type Watcher } from './watcher.js';

export interface Report {
  seed: number;
  seconds: number;
  faults: FaultCounts;
  changes: Changes['counts'];
  nodes: Watcher['counts'] & { reboots: number };
  mostAtOnce: Watcher['mostAtOnce'];
  upsets: { secrets: number; sccs: number };
  violations: string[];
}

export function textOf({
  seed,
  seconds,
  faults,
  changes,
  nodes,
  mostAtOnce,
  upsets,
  violations,
}: Report): string {
  const kinds = Object.entries(faults.byKind);
  const total = kinds.reduce((sum, [, count]) => sum + count, 0);
  return [
    `Seed ${seed}: ${total} faults in ${seconds} s, ${faults.inFlight} while a node was updating and ${faults.overlapping} during another fault`,
    ...kinds.map(([kind, count]) => `${String(count).padStart(6)} ${kind}`),
    `Changes: ${changes.rebooting} that reboot and ${changes.noDrain} with no drain; ${changes.superseded} superseded part-way`,
    `Nodes: ${nodes.updates} updates, ${nodes.cancelled} cancelled, ${nodes.cordons} cordons, ${nodes.reboots} reboots; ${nodes.versions} versions checked`,
    `Most disrupted at once: ${mostAtOnce.worker} of ${BUDGETS.worker} allowed in worker, ${mostAtOnce.wide} of ${BUDGETS.wide} in wide`,
    `Upset: registry secrets ${upsets.secrets} times, SCCs ${upsets.sccs} times`,
    ...(violations.length > 0 ? violations.map((violation) => `VIOLATION: ${violation}`) : ['No violation.']),
  ].join('\n');
}
