import type { MachineConfigPool, PoolWait, RolloutPolicy, Slot, SlotLedger } from '@hostkeel/api';
import { governanceOf } from '../governance.js';
import type { Membership } from '../membership.js';
import { type NodeView, openUpdate } from '../node.js';
import type { BudgetView, PoolView } from '../pool-view.js';

/** What a user can read of a cluster. The optional parts are absent when they may not. */
export interface VisibleFleet {
  nodes: readonly NodeView[];
  pools: readonly MachineConfigPool[];
  policies?: readonly RolloutPolicy[];
  ledgers?: readonly SlotLedger[];
  installation?: string;
  now: Date;
}

/** One node, in the views that a rollout has of it. */
export interface Subject {
  node: NodeView;
  view: PoolView;
  budget: BudgetView;
  /** Without its policy, nothing can be worked out about the pool's budget. */
  knowsPolicy: boolean;
  /** The planner's word on the pool's next node. */
  wait?: PoolWait;
}

/** One thing that is true of a node. */
export interface Finding {
  reason: string;
  state: string[];
  next: string[];
}

export function subjectOf(
  node: NodeView,
  pool: MachineConfigPool,
  fleet: VisibleFleet,
  membership: (node: NodeView) => Membership,
): Subject {
  const { nodes, pools, policies = [], ledgers, now } = fleet;
  const members = new Map<string | undefined, NodeView[]>();
  for (const each of nodes) {
    const name = membership(each).pool;
    if (!members.get(name)?.push(each)) members.set(name, [each]);
  }
  // Only policy-service has the plugins that could fault a policy further, and the pool's status has its word.
  const governance = (each: MachineConfigPool): ReturnType<typeof governanceOf> =>
    governanceOf(each, policies, () => []);
  const viewOf = (each: MachineConfigPool): PoolView => ({
    name: each.metadata.name,
    pool: each,
    installation: fleet.installation ?? node.installation ?? nodes.find(isAdopted)?.installation ?? '',
    members: members.get(each.metadata.name) ?? [],
    contested: [],
    policy: governance(each).policy,
    policyFault: governance(each).fault,
    // Had the rules changed, the node would be measuring its change again within moments.
    rules: node.update?.rules ?? '',
    now,
  });
  const { ledger } = governance(pool);
  const view = viewOf(pool);
  const sharing = pools.filter((each) => each !== pool && governance(each).ledger === ledger).map(viewOf);
  const views = [view, ...sharing];
  const others = ledgers?.filter(({ metadata }) => metadata.name !== ledger) ?? [];
  const own = ledgers?.find(({ metadata }) => metadata.name === ledger);
  return {
    node,
    view,
    knowsPolicy: fleet.policies !== undefined,
    wait: (own ? [own] : fleet.policies ? [] : others)
      .flatMap(({ spec }) => spec.waits ?? [])
      .find((wait) => wait.pool === view.name && wait.config === pool.spec.configuration?.name),
    budget: {
      ledger,
      pools: views,
      slots: own?.spec.slots ?? views.flatMap(apparentSlots),
      nodes: new Map(nodes.map((each) => [each.name, each])),
      taken: new Set(others.flatMap(({ spec }) => spec.slots.map((slot) => slot.node))),
      verdicts: () => [],
      now,
    },
  };
}

function isAdopted({ installation }: NodeView): boolean {
  return installation !== undefined;
}

/** A node is disturbed only while it has a slot, so the Nodes tell most of what the ledger would. */
function apparentSlots({ name, members }: PoolView): Slot[] {
  return members.flatMap((node) => {
    const update = openUpdate(node);
    if (!update) return [];
    const budget = update.joining ? 'None' : update.disruption?.drain === false ? 'NoDrain' : 'Drain';
    return [{ node: node.name, pool: name, config: update.config, claim: update.claim, budget }];
  });
}
