import type { BlockingBudget } from '@hostkeel/drain';
import { plural, printable, reboots } from '@hostkeel/host-model';
import { shortenHashes } from '@hostkeel/overview';
import { describePlatform } from '../node/choose-node.js';
import { type CostedGroup, countNodes } from './cluster-nodes.js';
import type { PoolForecast } from './cluster-pool.js';
import type { PoolPlan } from './pool-plan.js';
import { describeCost } from './words.js';

const MAX_PODS_LISTED = 3;

/** Adds what only a cluster can tell, as lines and as JSON. `budgets` is absent if they could not be checked. */
export function withNotes(forecast: PoolForecast, budgets: readonly BlockingBudget[] | undefined): PoolPlan {
  const { from, to, basis, pin, groups, atOnce, holds } = forecast;
  const split = groups.filter(({ config }) => config === from).length > 1;
  const lines = [
    describeBasis(forecast),
    // Nodes on one config are told apart only where they fare differently.
    ...groups
      .filter(({ config }) => config !== from || (from !== to && split))
      .map((group) => describeGroup(group, to)),
    ...describePin(forecast),
    describeNodes(forecast),
    ...holds.map(({ message }) => `The rollout waits for ${message.replaceAll('\n', '; ')}`),
    ...(budgets ?? []).map(describeBudget),
  ];
  const extra = {
    from,
    to,
    basis,
    pin,
    nodes: { total: countNodes(groups), ...tally(groups), atOnce },
    groups: groups.map(({ config, count, cost, assumed, platform }) => ({
      config,
      nodes: count,
      ...cost,
      assumed,
      platform,
    })),
    holds,
    blockingBudgets: budgets,
  };
  return { ...forecast, notes: lines.map((line) => printable(shortenHashes(line))), extra };
}

function tally(groups: readonly CostedGroup[]): {
  changed: number;
  drained: number;
  rebooted: number;
  mayReboot?: number;
} {
  const mayReboot = countNodes(groups.filter(({ cost }) => cost.mayReboot));
  return {
    changed: countNodes(groups.filter(({ changes, assumed }) => changes > 0 || assumed)),
    drained: countNodes(groups.filter(({ cost }) => cost.drain)),
    rebooted: countNodes(groups.filter(({ cost }) => reboots(cost.actions))),
    ...(mayReboot > 0 && { mayReboot }),
  };
}

function describeBasis({ from, basis, groups }: PoolForecast): string {
  if (basis === 'target') return `Compared with ${from}, which the pool is heading to.`;
  if (basis === 'inputs')
    return "Compared with the pool's present MachineConfigs, as it has no rendered config.";
  const count = countNodes(groups.filter(({ config }) => config === from));
  return `Compared with ${from}, which is on ${count} of ${plural(countNodes(groups), 'node')}.`;
}

function describeGroup({ config, count, changes, cost, assumed, platform }: CostedGroup, to: string): string {
  const who = `${plural(count, 'node')}${platform ? ` (${describePlatform(platform)})` : ''} ${config ? `on ${config}` : 'with no config yet'}`;
  if (config === to) return `${who}: already there.`;
  if (assumed) return `${who}: that config has been deleted, so a reboot is assumed.`;
  return `${who}: ${plural(changes, 'change')}; ${describeCost(cost)}.`;
}

function describePin({ name, to, pin }: PoolForecast): string[] {
  if (!pin) return [];
  return pin === 'ends'
    ? ["This ends the pool's pin."]
    : [
        `The pool stays pinned to ${to}, since this is what was undone; to try it again: hostkeel rollout retry ${name}`,
      ];
}

function describeNodes({ groups, atOnce }: PoolForecast): string {
  const { changed, drained, rebooted, mayReboot } = tally(groups);
  if (groups.length === 0) return 'The pool has no nodes.';
  if (changed === 0) return 'No node will change.';
  const pace = atOnce > 0 ? `, ${atOnce} at a time` : '';
  if (rebooted === changed) return `${plural(rebooted, 'node')} will reboot${pace}.`;
  const drains = drained > 0 ? `${drained} will be drained` : 'none will be drained';
  const certain = `${rebooted || 'none'} will reboot`;
  const rebooting = mayReboot ? `${rebooted > 0 ? `${certain} and ` : ''}${mayReboot} may reboot` : certain;
  return `${plural(changed, 'node')} will change${pace}; ${drains}, and ${rebooting}.`;
}

function describeBudget({ namespace, name, pods }: BlockingBudget): string {
  const more = pods.length > MAX_PODS_LISTED ? ` and ${pods.length - MAX_PODS_LISTED} more` : '';
  const listed = pods.slice(0, MAX_PODS_LISTED).join(', ');
  return `PodDisruptionBudget ${namespace}/${name} would block a drain: it allows no eviction of ${listed}${more}.`;
}
