import {
  type KubeObject,
  type MachineConfigPool,
  MachineConfigPools,
  MachineConfigs,
  MachineOSBuilds,
  Nodes,
  type Resource,
  SccBaselines,
} from '@hostkeel/api';
import { type KubeClient, WatchCache } from '@hostkeel/kube';
import type { Fleet, Listing, NodeRow, Reach } from '@hostkeel/overview';
import { membershipIn, type NodeView, targetOf, viewNode } from '@hostkeel/rollout';
import { baselineRow } from './data/baselines.js';
import { buildRow } from './data/builds.js';
import { configRow, nodeRow, poolRow } from './rows.js';
import { troubleOf } from './trouble.js';

interface Watched<V> {
  reach: () => Reach;
  list: () => V[];
}

export interface Watches {
  nodes: Watched<NodeView>;
  pools: Watched<MachineConfigPool>;
  /** Differs whenever any object, or the reach of any kind, does. */
  version: () => string;
  fleet: (now: Date) => Fleet;
}

/** Watches each kind on its own, so that one that the user may not read hides no other. */
export function watchFleet(kube: KubeClient, signal: AbortSignal): Watches {
  const versions: (() => string)[] = [];

  function watch<T extends KubeObject, V>(
    resource: Resource<T>,
    trim: (object: T) => V | undefined,
  ): Watched<V> {
    let failure: Reach = { state: 'loading' };
    const cache = new WatchCache(kube, resource, { trim, onError: (error) => (failure = troubleOf(error)) });
    const reach = (): Reach => (cache.current ? { state: 'live' } : failure);
    versions.push(() => `${cache.version} ${reach().state}`);
    void cache.run(signal);
    return {
      reach,
      list: () =>
        (['live', 'disconnected'].includes(reach().state) ? cache.list() : []).filter(
          (each) => each !== undefined,
        ),
    };
  }

  const nodes = watch(Nodes, viewNode);
  const pools = watch(MachineConfigPools, (pool) => pool);
  const configs = watch(MachineConfigs, configRow);
  const builds = watch(MachineOSBuilds, buildRow);
  const baselines = watch(SccBaselines, baselineRow);
  return {
    nodes,
    pools,
    version: () => versions.map((version) => version()).join(),
    fleet: (now) => ({
      pools: listing(pools.reach(), pools.list().map(poolRow)),
      nodes: nodeListing(nodes, pools, now),
      configs: listing(configs.reach(), configs.list()),
      builds: listing(builds.reach(), builds.list()),
      baselines: listing(baselines.reach(), baselines.list()),
    }),
  };
}

function listing<Row extends { name: string }>(reach: Reach, rows: Row[]): Listing<Row> {
  return { reach, rows: new Map(rows.map((row) => [row.name, row])) };
}

function nodeListing(
  nodes: Watched<NodeView>,
  pools: Watched<MachineConfigPool>,
  now: Date,
): Listing<NodeRow> {
  // Without the pools, every node would seem to be in none.
  const reach = pools.reach().state === 'live' ? nodes.reach() : pools.reach();
  if (pools.reach().state !== 'live' && pools.list().length === 0) return listing(reach, []);
  const membershipOf = membershipIn(pools.list());
  const targets = new Map(pools.list().map((pool) => [pool.metadata.name, targetOf(pool)]));
  const rows = nodes.list().map((node) => {
    const membership = membershipOf(node.labels);
    return nodeRow(node, membership, targets.get(membership.pool ?? ''), now);
  });
  return listing(reach, rows);
}
