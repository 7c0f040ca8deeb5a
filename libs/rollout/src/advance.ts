import type { LiveSlot } from './admission.js';
import type { NodePatch } from './node-patch.js';
import { needsApproval } from './obstacles.js';
import type { BudgetView } from './pool-view.js';
import { end, grant, startDrain } from './transitions.js';
import { ownCost, type Update } from './update.js';

export interface Advance {
  patch?: NodePatch;
  granted?: boolean;
}

/** The next phase of a prepared update. `cleared` says that neither a gate nor the budget is in its way. */
export function advance(
  view: BudgetView,
  { pool, node, slot }: LiveSlot,
  update: Update,
  cleared: boolean,
): Advance {
  const { disruption, phase } = update;
  const drains = disruption?.drain === true;
  // A node that may not go gives its slot back. Otherwise it could block the very pool that it waits for.
  if (!cleared || (drains && slot.budget === 'NoDrain') || needsApproval(pool, node, ownCost(update))) {
    return { patch: end(node, update, 'Deferred', view.now) };
  }
  // A joining node has no pods, and the only node of a cluster has nowhere to send them.
  const evicts = drains && slot.budget !== 'None' && view.nodes.size > 1;
  if (!evicts || (update.drain?.done && node.cordoned))
    return { patch: grant(node, update, view.now), granted: true };
  return phase === 'Draining' && node.cordoned ? {} : { patch: startDrain(node, update, view.now) };
}
