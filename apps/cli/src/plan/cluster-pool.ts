import { type MachineConfig, type MachineConfigPool, pinOf, poolOfRenderedConfig } from '@hostkeel/api';
import type { Disruption, DisruptionContext } from '@hostkeel/disruption';
import { type DiffSide, renderPool, type RenderResult, selectConfigs } from '@hostkeel/render';
import { governanceOf, type PolicyCheck, targetOf } from '@hostkeel/rollout';
import type { NodeOptions } from '../node/options.js';
import { renderingOf } from '../rendering.js';
import { forecastForPlatform } from './across-nodes.js';
import { costGroup, pricedOn } from './cluster-costs.js';
import { audienceOf } from './cluster-platforms.js';
import { type Hold, holdsOf } from './cluster-holds.js';
import { withBuiltImage } from './cluster-image.js';
import { type CostedGroup, groupNodes, membersOf, type NodeGroup, nodesAtOnce } from './cluster-nodes.js';
import type { ClusterState, Declared } from './cluster-read.js';
import type { PoolPlan } from './pool-plan.js';

const WORST_CASE: Disruption = { drain: true, actions: [{ type: 'Reboot' }] };

/** What would become of one pool. */
export interface PoolForecast extends PoolPlan {
  /** What `from` is: a config that nodes run, the pool's target, or failing both, what its inputs are now. */
  basis: 'running' | 'target' | 'inputs';
  /** What the change does to the pool's pin, if it has one. */
  pin?: 'holds' | 'ends';
  groups: readonly CostedGroup[];
  atOnce: number;
  holds: readonly Hold[];
  /** The config that `to` names. Absent while its image is still to be built. */
  destination?: MachineConfig;
}

export interface Comparison {
  cluster: ClusterState;
  next: Declared;
  check: PolicyCheck;
  flags?: NodeOptions;
  /** The proposal generates configs. */
  generates?: boolean;
}

export function renderIn(
  { configs, pinned, schemes }: Declared,
  { metadata, spec }: MachineConfigPool,
): RenderResult {
  return (
    pinned?.get(metadata.name) ??
    renderPool(metadata.name, selectConfigs(spec.machineConfigSelector, configs), undefined, schemes)
  );
}

/** `pool` is as the change leaves it, and `result` is what it then renders to. */
export function forecastPool(
  pool: MachineConfigPool,
  result: RenderResult,
  comparison: Comparison,
): PoolForecast {
  const { cluster, next, check, flags = {}, generates } = comparison;
  const { name } = pool.metadata;
  const { side: after, hold: building } = withBuiltImage(renderingOf(name, result), pool, next, cluster);
  const empty = renderingOf(name, renderPool(name, []));
  const live = cluster.pools.find(({ metadata }) => metadata.name === name);
  const declared = live && asSide(renderIn(cluster, live));
  const present = declared && withBuiltImage(declared, pool, cluster, cluster).side;
  const find = (config: string | undefined): DiffSide | undefined =>
    config === undefined ? empty : findSide(config, [after, present, declared], cluster);

  const pin = pinOf(live);
  const pinHolds = pin?.from === nameOf(after);
  const destination = pinHolds ? find(pin.config) : after;
  if (!destination) {
    throw new Error(
      `pool ${name} is pinned to ${pin?.config ?? ''}, which has been deleted; run: hostkeel rollout retry ${name}`,
    );
  }
  const to = nameOf(destination);
  const target = targetOf(live);
  const governance = governanceOf(pool, next.policies, check);
  const { policy } = governance;
  const context: DisruptionContext = {
    policy: next.configuration?.spec.nodeDisruptionPolicy,
    presets: policy.presets,
  };

  const starts: NodeGroup[] = cluster.nodes
    ? groupNodes(membersOf(name, next.pools, cluster.nodes))
    : [{ config: target, count: live?.status?.machineCount ?? 0, nodes: [] }].filter(
        ({ count }) => count > 0,
      );
  const sides = starts.map(({ config }) => find(config));
  const profiled =
    generates === true ||
    (flags.distribution ?? flags.os ?? flags.runtime) !== undefined ||
    [destination, present, ...sides].some((side) => side?.rendered.spec?.hostkeel);
  const pricing = { pool: name, context, profiled, flags };
  const groups = starts.flatMap((start, index): CostedGroup[] => {
    const side = sides[index];
    if (!side) return [{ ...start, changes: 0, cost: WORST_CASE, assumed: true }];
    return costGroup(start, side, destination, pricing);
  });

  const shown = chooseGroup(groups, target, to);
  const platform = shown?.platform ?? audienceOf(groups[0]?.nodes[0], flags);
  const running = cluster.nodes && shown?.config;
  const [fromNodes, fromTarget] = [running, target].map((config) => (config ? find(config) : undefined));
  const before = fromNodes ?? fromTarget ?? present ?? empty;
  const moving = groups.filter(({ config }) => config !== to);
  const sharing = next.pools
    .filter((each) => governanceOf(each, next.policies, check).ledger === governance.ledger)
    .reduce((sum, each) => sum + sizeOf(each, comparison), 0);
  return {
    name,
    from: nameOf(before),
    to,
    destination: building && !pinHolds ? undefined : destination.rendered,
    changes: forecastForPlatform(before, destination, platform),
    ...pricedOn(platform, pricing),
    basis: fromNodes ? 'running' : fromTarget ? 'target' : 'inputs',
    pin: pin && (pinHolds ? 'holds' : 'ends'),
    groups,
    // If nodes cannot be listed, a pool that counts none may yet get some.
    payers:
      cluster.nodes || groups.length > 0
        ? groups.map(({ cost, nodes, forecast }) => ({
            cost,
            nodes: nodes.map((node) => node.name),
            forecast,
          }))
        : undefined,
    atOnce: nodesAtOnce({ pool, policy, groups, sharing }),
    holds:
      moving.length > 0
        ? [
            ...(building ? [building] : []),
            ...holdsOf({ pool, governance, destination: to, costs: moving.map(({ cost }) => cost) }),
          ]
        : [],
  };
}

/** Whose diff to show. That of nodes on the target is the change alone, without the rollout that is under way. */
function chooseGroup(
  groups: readonly CostedGroup[],
  target: string | undefined,
  to: string,
): CostedGroup | undefined {
  const known = groups.filter(({ config, assumed }) => config !== undefined && !assumed);
  const moving = known.filter(({ config }) => config !== to);
  const onTarget = moving.filter(({ config }) => config === target);
  return onTarget.find(({ changes }) => changes > 0) ?? onTarget[0] ?? moving[0] ?? known[0];
}

/** A config that has just been rendered knows which MachineConfig each entry came from. A stored one does not. */
function findSide(
  config: string,
  fresh: readonly (DiffSide | undefined)[],
  cluster: ClusterState,
): DiffSide | undefined {
  const side = fresh.find((each) => each && nameOf(each) === config);
  if (side) return side;
  const isIt = (rendered?: MachineConfig): boolean => rendered?.metadata.name === config;
  // A node that changes pools still has the config of the pool that it leaves.
  const owner = cluster.pools.find((pool) => pool.metadata.name === poolOfRenderedConfig(config));
  const again = owner && renderIn(cluster, owner);
  if (again && isIt(again.rendered)) return asSide(again);
  const rendered = cluster.rendered.find(isIt);
  return rendered && { rendered };
}

function asSide({ rendered, provenance }: RenderResult): DiffSide | undefined {
  return rendered && { rendered, provenance };
}

function nameOf({ rendered }: DiffSide): string {
  return rendered.metadata.name;
}

function sizeOf({ metadata, status }: MachineConfigPool, { cluster, next }: Comparison): number {
  return cluster.nodes
    ? membersOf(metadata.name, next.pools, cluster.nodes).length
    : (status?.machineCount ?? 0);
}
