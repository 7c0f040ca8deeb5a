import {
  MACHINE_CONFIGURATION_NAME,
  type MachineConfig,
  type MachineConfigPool,
  MachineConfigPools,
  MachineConfigs,
  MachineConfigurations,
  type Node,
  pinOf,
  poolOfRenderedConfig,
  RolloutPolicies,
} from '@hostkeel/api';
import { typicalFacts } from '@hostkeel/disruption';
import type { Platform } from '@hostkeel/host-model';
import type { KubeClient } from '@hostkeel/kube';
import { describeFinding, renderPool, type RenderResult, selectConfigs, specialise } from '@hostkeel/render';
import { governanceOf, membershipIn, targetOf, viewNode } from '@hostkeel/rollout';
import { withCluster } from '../cluster/connect.js';
import type { ClusterOptions } from '../cluster/options.js';
import { readPool } from '../cluster/read-pools.js';
import type { Io } from '../command.js';
import { readInputs } from '../input/inputs.js';
import type { InputOptions } from '../input/options.js';
import { chooseNode, type ChosenNode, withOptions } from '../node/choose-node.js';
import type { NodeOptions } from '../node/options.js';
import { membersOf } from '../plan/cluster-nodes.js';
import { readNodes } from '../plan/cluster-read.js';
import { pinInCluster, readObjects } from '../plan/cluster-sources.js';
import { ifAllowed } from './if-allowed.js';
import type { PoolConfig } from './pool-config.js';
import { readNode } from './read-fleet.js';

type Options = ClusterOptions & InputOptions & NodeOptions & { pool?: string };

/** Merges the cluster's MachineConfigs again, since a stored rendered config does not say which of them were overridden. */
export async function configFromCluster(options: Options, io: Io): Promise<PoolConfig> {
  const inputs = await readInputs([], io, options);
  return withCluster(options, async (kube) => {
    const notes: string[] = [];
    const real = options.node === undefined ? undefined : await readNode(kube, options.node);
    const pool = await readPool(kube, options.pool ?? (await poolOfNode(kube, real)));
    const { name } = pool.metadata;
    const [all, configuration, policies = [], platform] = await Promise.all([
      kube.list(MachineConfigs),
      ifAllowed(
        kube.get(MachineConfigurations, MACHINE_CONFIGURATION_NAME),
        "the cost ignores the cluster's disruption rules",
        notes,
      ),
      ifAllowed(kube.list(RolloutPolicies), "the cost ignores the pool's presets", notes),
      real ? viewNode(real).platform : usualPlatform(kube, name, notes),
    ]);
    notes.sort();
    const configs = selectConfigs(
      pool.spec.machineConfigSelector,
      all.filter(({ metadata }) => poolOfRenderedConfig(metadata.name) === undefined),
    );
    const merged = renderPool(name, configs, undefined, inputs.registry?.sources);
    const objects = readObjects(kube, (request, configMap) =>
      ifAllowed(request, `contents from the ConfigMap ${configMap} are not shown`, notes),
    );
    const result = await pinInCluster(inputs, merged, objects, undefined);
    const node = nodeOf(options, real, platform);
    return {
      pool: name,
      node,
      rendered: specialise(result.rendered ?? lastTarget(pool, all, result, notes), node.view),
      provenance: result.provenance,
      configs,
      context: {
        policy: configuration?.spec.nodeDisruptionPolicy,
        presets: governanceOf(pool, policies, () => []).policy.presets,
        host: typicalFacts(node.view, name),
      },
      notes: [...notes, ...(result.rendered ? pinNote(pool) : [])],
    };
  });
}

async function poolOfNode(kube: KubeClient, node: Node | undefined): Promise<string> {
  const { name = '', labels = {} } = node?.metadata ?? {};
  const { pool } = membershipIn(await kube.list(MachineConfigPools))(labels);
  if (pool !== undefined) return pool;
  throw new Error(`node ${name} is in no pool; give --pool, or see why: hostkeel explain node ${name}`);
}

/** That of the pool's first node. */
async function usualPlatform(kube: KubeClient, pool: string, notes: string[]): Promise<Platform | undefined> {
  const read = await ifAllowed(
    Promise.all([kube.list(MachineConfigPools), readNodes(kube)]),
    "the nodes' platform is not known",
    notes,
  );
  return read && membersOf(pool, ...read)[0]?.platform;
}

/** What the flags say goes over what the cluster does. */
function nodeOf(options: NodeOptions, real: Node | undefined, platform: Platform | undefined): ChosenNode {
  const chosen = chooseNode(options);
  const { labels, addresses } = chosen.view;
  return {
    ...chosen,
    labelled: chosen.labelled || real !== undefined,
    view: {
      ...chosen.view,
      ...withOptions(options, platform),
      labels: real ? { ...real.metadata.labels, ...Object.fromEntries(options.nodeLabel ?? []) } : labels,
      addresses: [...addresses, ...(real?.status?.addresses ?? [])],
    },
  };
}

/** A pool that cannot render keeps its target, so that is what its nodes have. */
function lastTarget(
  pool: MachineConfigPool,
  all: readonly MachineConfig[],
  { findings }: RenderResult,
  notes: string[],
): MachineConfig {
  const error = findings.find(({ severity }) => severity === 'error');
  const problem = `the MachineConfigs of pool ${pool.metadata.name} cannot be rendered${error ? ` (${describeFinding(error)})` : ''}`;
  const target = all.find(({ metadata }) => metadata.name === targetOf(pool));
  if (!target) throw new Error(`${problem}, and it has no earlier target`);
  notes.push(
    `${problem}, so the result is that of its target ${target.metadata.name}, and only valid configs are listed`,
  );
  return target;
}

function pinNote(pool: MachineConfigPool): string[] {
  const pin = pinOf(pool);
  return pin
    ? [`this is what the MachineConfigs say, but the pool is pinned to ${pin.config}, and its nodes get that`]
    : [];
}
