import {
  MACHINE_CONFIGURATION_NAME,
  type MachineConfig,
  type MachineConfigPool,
  MachineConfigs,
  type MachineConfiguration,
  MachineConfigurations,
  type MachineOSConfig,
  MachineOSConfigs,
  Nodes,
  poolOfRenderedConfig,
  RolloutPolicies,
  type RolloutPolicy,
} from '@hostkeel/api';
import { printable } from '@hostkeel/host-model';
import { hasCode, type KubeClient, readBuilds, unless } from '@hostkeel/kube';
import type { Schemes } from '@hostkeel/ignition';
import type { Layering, RenderResult } from '@hostkeel/render';
import { type NodeView, viewNode } from '@hostkeel/rollout';
import { readPools } from '../cluster/read-pools.js';
import type { Io } from '../command.js';

/** The objects that administrators write. */
export interface Declared {
  configs: readonly MachineConfig[];
  pools: readonly MachineConfigPool[];
  configuration?: MachineConfiguration;
  policies: readonly RolloutPolicy[];
  osConfigs?: readonly MachineOSConfig[];
  /** By pool, its rendering with the sources settled, which takes requests. */
  pinned?: ReadonlyMap<string, RenderResult>;
  /** The sources of plugins. */
  schemes?: Schemes;
}

export interface ClusterState extends Declared, Partial<Pick<Layering, 'builds' | 'defaults'>> {
  rendered: readonly MachineConfig[];
  /** Absent for a user who may not list them. */
  nodes?: readonly NodeView[];
}

export async function readCluster(kube: KubeClient, io: Io): Promise<ClusterState> {
  const [pools, all] = await Promise.all([readPools(kube, undefined), kube.list(MachineConfigs)]);
  const [configuration, policies = [], nodes, images] = await Promise.all([
    ifAllowed(
      kube.get(MachineConfigurations, MACHINE_CONFIGURATION_NAME),
      "ignores the cluster's disruption rules",
      io,
    ),
    ifAllowed(kube.list(RolloutPolicies), "ignores the cluster's RolloutPolicies", io),
    ifAllowed(
      readNodes(kube),
      "takes every node to run its pool's target, and checks no PodDisruptionBudget",
      io,
    ),
    ifAllowed(readImages(kube), "ignores the cluster's image builds", io),
  ]);
  const isRendered = ({ metadata }: MachineConfig): boolean =>
    poolOfRenderedConfig(metadata.name) !== undefined;
  const configs = all.filter((config) => !isRendered(config));
  return { pools, configs, rendered: all.filter(isRendered), configuration, policies, nodes, ...images };
}

async function readImages(
  kube: KubeClient,
): Promise<Pick<ClusterState, 'osConfigs' | 'builds' | 'defaults'>> {
  // Older OpenShift releases lack the kind.
  const osConfigs = (await unless([404], kube.list(MachineOSConfigs))) ?? [];
  return { osConfigs, ...(osConfigs.length > 0 && (await readBuilds(kube))) };
}

/** Page by page, since whole Nodes are large and there may be thousands. */
export async function readNodes(kube: KubeClient): Promise<NodeView[]> {
  const nodes: NodeView[] = [];
  for await (const { items } of kube.pages(Nodes, {})) nodes.push(...items.map(viewNode));
  return nodes;
}

/** For a part that the plan can do without. `loss` says what the plan then does. */
export async function ifAllowed<T>(request: Promise<T>, loss: string, io: Io): Promise<T | undefined> {
  try {
    return await request;
  } catch (error) {
    if (!hasCode(error, 403)) throw error;
    io.err(`warning: the plan ${loss}, because ${printable(error.message)}\n`);
    return undefined;
  }
}
