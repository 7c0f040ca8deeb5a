import { isOlderVersion } from '@hostkeel/api';
import type { Disruption } from '@hostkeel/disruption';
import type { Action } from '@hostkeel/host-model';
import { clearedNodes, type LiveSlot, liveSlots } from './admission.js';
import { advance } from './advance.js';
import { edit, type NodePatch } from './node-patch.js';
import type { NodeView } from './node.js';
import type { BudgetView } from './pool-view.js';
import { isWithdrawn, withRequestedReboot } from './reboot-merge.js';
import { end } from './transitions.js';
import type { Update } from './update.js';

/** What the slots of one view allow. Working that out reads every node. */
class Standings {
  readonly live: ReadonlyMap<string, LiveSlot>;
  #cleared?: ReadonlySet<string>;

  constructor(readonly view: BudgetView) {
    this.live = new Map(liveSlots(view).map((each) => [each.slot.claim, each]));
  }

  get cleared(): ReadonlySet<string> {
    return (this.#cleared ??= clearedNodes(this.view));
  }
}

export type OnPrepared = (
  node: NodeView,
  before: Update,
  cost: Disruption,
) => { patch: NodePatch; granted?: Action[] };

/**
 * Answers agents that have prepared. `view` has the slots as the API server holds them now. No answer depends on
 * another, and the nodes that `view` shows as they are share the work of reading it.
 */
export function grantsIn(view: BudgetView): OnPrepared {
  let shared: Standings | undefined;

  function standingsWith(node: NodeView, update: Update): Standings {
    // Of all that a report changes, the gates and the budget read only the state, the phase and the reboot.
    const same =
      node.state === 'Working' &&
      node.update?.phase === update.phase &&
      !node.update.reboot &&
      !update.reboot;
    return same && view.nodes.get(node.name) === node
      ? (shared ??= new Standings(view))
      : new Standings(withNodes(view, [{ ...node, state: 'Working', update }]));
  }

  return (node, before, cost) => {
    // An agent reports this only while its host is untouched, so even an earlier grant is judged afresh.
    const reported: Update = {
      ...before,
      phase: before.drain ? 'Draining' : 'Assigned',
      revision: before.revision + 1,
      disruption: cost,
    };
    const first = standingsWith(node, reported);
    const slot = first.live.get(reported.claim);
    if (!slot || isWithdrawn(slot.pool, slot.node, reported))
      return { patch: end(node, reported, 'Cancelled', view.now) };
    const update = withRequestedReboot(first.view, slot, reported, cost);
    const { view: fresh, live, cleared } = standingsWith(node, update);
    const { patch = edit(node, { update }), granted } = advance(
      fresh,
      live.get(update.claim) ?? slot,
      update,
      cleared.has(node.name),
    );
    return { patch, granted: granted ? update.disruption?.actions : undefined };
  };
}

/** Adds what was read of some nodes. A read that the view has overtaken could hide from the others that its node is lost. */
export function withReads<V extends Pick<BudgetView, 'nodes' | 'pools'>>(
  view: V,
  reads: readonly NodeView[],
): V {
  return withNodes(
    view,
    reads.filter(({ name, version }) => !isOlderVersion(version, view.nodes.get(name)?.version)),
  );
}

function withNodes<V extends Pick<BudgetView, 'nodes' | 'pools'>>(view: V, later: readonly NodeView[]): V {
  const byName = new Map(later.map((node) => [node.name, node]));
  const swap = (node: NodeView): NodeView => byName.get(node.name) ?? node;
  return {
    ...view,
    nodes: new Map([...view.nodes, ...byName]),
    pools: view.pools.map((pool) => ({ ...pool, members: pool.members.map(swap) })),
  };
}
