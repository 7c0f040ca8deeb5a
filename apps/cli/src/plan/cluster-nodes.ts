import type { MachineConfigPool, RolloutPolicySpec } from '@hostkeel/api';
import type { Disruption } from '@hostkeel/disruption';
import type { Platform } from '@hostkeel/host-model';
import { budgetSizes, isControlPlane, membershipIn, type NodeView, openUpdate } from '@hostkeel/rollout';
import type { Payer } from './pool-plan.js';

/** The nodes of a pool that start from one config. */
export interface NodeGroup {
  /** Absent for nodes that have no config yet. */
  config?: string;
  count: number;
  /** Empty for a user who may not list nodes. */
  nodes: readonly NodeView[];
}

export interface CostedGroup extends NodeGroup {
  /** Where it bears on the changes. */
  platform?: Platform;
  changes: number;
  cost: Disruption;
  forecast?: Payer['forecast'];
  /** Their rendered config has been deleted, so the cost is the worst case. */
  assumed: boolean;
}

export function membersOf(
  pool: string,
  pools: readonly MachineConfigPool[],
  nodes: readonly NodeView[] = [],
): NodeView[] {
  const membership = membershipIn(pools);
  return nodes.filter(({ labels }) => membership(labels).pool === pool);
}

/** The largest group first. A node that is already applying a config finishes that before it takes another. */
export function groupNodes(members: readonly NodeView[]): NodeGroup[] {
  const byConfig = new Map<string | undefined, NodeView[]>();
  for (const node of members) {
    const update = openUpdate(node);
    const config = update?.phase === 'Granted' ? update.config : node.current;
    if (!byConfig.get(config)?.push(node)) byConfig.set(config, [node]);
  }
  return [...byConfig]
    .map(([config, nodes]) => ({ config, count: nodes.length, nodes }))
    .sort((a, b) => b.count - a.count);
}

export function countNodes(groups: readonly NodeGroup[]): number {
  return groups.reduce((sum, { count }) => sum + count, 0);
}

export interface Limits {
  pool: MachineConfigPool;
  policy: RolloutPolicySpec;
  groups: readonly CostedGroup[];
  /** The nodes of all the pools that share the policy. */
  sharing: number;
}

/** The most nodes that the budgets let update together, when no other node is unavailable. */
export function nodesAtOnce({ pool, policy, groups, sharing }: Limits): number {
  const moving = groups.filter(({ changes, assumed }) => changes > 0 || assumed);
  const { own, shared, wide, controlPlane } = budgetSizes(pool, policy, countNodes(groups), sharing);
  const costly = wide === undefined || moving.some(({ cost }) => cost.drain);
  const budget = costly ? Math.min(own ?? Infinity, shared ?? Infinity) : wide;
  const { topologyKey } = policy;
  const nodes = moving.flatMap((group) => group.nodes);
  const isMaster = pool.metadata.name === 'master';
  const quorum = isMaster || (nodes.length > 0 && nodes.every(isControlPlane));
  return Math.min(
    countNodes(moving),
    budget,
    quorum ? controlPlane : Infinity,
    topologyKey && nodes.length > 0 ? largestDomain(nodes, topologyKey) : Infinity,
  );
}

function largestDomain(nodes: readonly NodeView[], key: string): number {
  const sizes = new Map<string | undefined, number>();
  for (const { labels } of nodes) sizes.set(labels[key], (sizes.get(labels[key]) ?? 0) + 1);
  return Math.max(...sizes.values());
}
