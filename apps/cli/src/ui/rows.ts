import { Label, type MachineConfig, type MachineConfigPool, poolOfRenderedConfig } from '@hostkeel/api';
import type { ConfigRow, NodeRow, NodeState, PoolRow } from '@hostkeel/overview';
import {
  describeDrift,
  describeFailure,
  describeHold,
  describeUpdate,
  isDegraded,
  isOn,
  type Membership,
  type NodeView,
  outOfService,
  waitingSince,
} from '@hostkeel/rollout';
import { summarisePool } from '../cluster/summary.js';
import { describeCost } from '../plan/words.js';
import { stepsOf } from './steps.js';

export function poolRow(pool: MachineConfigPool): PoolRow {
  const { configuration, history = [] } = pool.status ?? {};
  return { ...summarisePool(pool), completed: configuration?.name, history };
}

/** Undefined unless it is a rendered config. */
export function configRow({
  metadata: { name, creationTimestamp = '' },
}: MachineConfig): ConfigRow | undefined {
  const pool = poolOfRenderedConfig(name);
  return pool ? { name, pool, created: creationTimestamp } : undefined;
}

/** `target` is that of the node's pool. */
export function nodeRow(
  node: NodeView,
  membership: Membership,
  target: string | undefined,
  now: Date,
): NodeRow {
  const { name, labels, current, update, observed } = node;
  const [state, message] = standingOf(node, membership, target, now);
  return {
    name,
    pool: membership.pool,
    zone: labels[Label.zone],
    state,
    message,
    current,
    update: update && {
      config: update.config,
      phase: update.phase,
      cost: update.disruption && describeCost(update.disruption),
      steps: stepsOf(node),
    },
    drift: observed?.driftCount ? { count: observed.driftCount, first: observed.drift } : undefined,
  };
}

function standingOf(
  node: NodeView,
  { pool, contested }: Membership,
  target: string | undefined,
  now: Date,
): [NodeState, string] {
  const unpooled = contested ? `is selected by pools ${contested.join(' and ')}` : 'is in no pool';
  const silent = node.silentSince && `has an agent that has been silent since ${node.silentSince}`;
  const candidates: [NodeState, string | false | undefined][] = [
    ['failed', isDegraded(node) && describeFailure(node)],
    [node.update?.phase === 'Draining' ? 'draining' : 'updating', describeUpdate(node, now)],
    ['unmanaged', !pool && `${unpooled}, and is left alone`],
    ['away', outOfService(node) ?? (node.installation ? silent : 'has no agent that has reported')],
    ['held', describeHold(node)],
    ['drifted', describeDrift(node)],
    ['waiting', !isOn(node, target) && `waits for ${target ?? "its pool's config"}`],
    ['waiting', waitingSince(node.reboots) && 'waits for a reboot'],
  ];
  for (const [state, message] of candidates) if (message) return [state, message];
  return ['updated', `runs ${node.current ?? ''}`];
}
