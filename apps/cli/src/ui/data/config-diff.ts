import {
  MACHINE_CONFIGURATION_NAME,
  type MachineConfig,
  type MachineConfigPool,
  MachineConfigPools,
  MachineConfigs,
  MachineConfigurations,
  pinOf,
  poolOfRenderedConfig,
  RolloutPolicies,
} from '@hostkeel/api';
import { hasCode, type KubeClient, selectedConfigs, unless } from '@hostkeel/kube';
import type { PlanReport } from '@hostkeel/overview';
import { type DiffSide, recordedOrigins, renderPool, storedSide } from '@hostkeel/render';
import { governanceOf } from '@hostkeel/rollout';
import { builtInCheck } from '../../input/gates.js';
import { membersOf } from '../../plan/cluster-nodes.js';
import { readNodes } from '../../plan/cluster-read.js';
import { configReport, isProfiled } from './config-report.js';

/** The diff between any two rendered configs, at the prices of `to`'s pool. Undefined if either is not there. */
export async function diffConfigs(
  kube: KubeClient,
  from: string,
  to: string,
): Promise<PlanReport | undefined> {
  const name = poolOfRenderedConfig(to);
  if (name === undefined || poolOfRenderedConfig(from) === undefined) return undefined;
  const [old, now] = await Promise.all([from, to].map((config) => kube.get(MachineConfigs, config)));
  if (!old || !now) return undefined;

  const notes: string[] = [];
  const ifAllowed = <T>(request: Promise<T>, what: string, loss: string): Promise<T | undefined> =>
    request.catch((error: unknown) => {
      // Older OpenShift releases lack some of the kinds.
      if (!hasCode(error, 403, 404)) throw error;
      if (error.code === 403) notes.push(`You may not ${what}, so ${loss}.`);
      return undefined;
    });
  const [pools, configuration, policies = []] = await Promise.all([
    ifAllowed(kube.list(MachineConfigPools), 'list pools', "the costs ignore the pool's labels and nodes"),
    ifAllowed(
      kube.get(MachineConfigurations, MACHINE_CONFIGURATION_NAME),
      'read the MachineConfiguration',
      'the costs follow the default disruption rules',
    ),
    ifAllowed(kube.list(RolloutPolicies), 'list RolloutPolicies', 'the costs use no presets'),
  ]);
  const pool = pools?.find(({ metadata }) => metadata.name === name);
  if (pools && !pool) notes.push(`The cluster no longer has the pool ${name}.`);
  const [before, after] = await Promise.all([sideOf(kube, old, pools), sideOf(kube, now, pools)]);
  const nodes =
    pool && isProfiled([before, after])
      ? await ifAllowed(readNodes(kube), 'list nodes', 'the platform is assumed')
      : [];

  const { policy } = governanceOf(pool ?? { metadata: { name }, spec: {} }, policies, await builtInCheck());
  return configReport(before, after, {
    pool: name,
    context: { policy: configuration?.spec.nodeDisruptionPolicy, presets: policy.presets },
    nodes: membersOf(name, pools ?? [], nodes),
    notes: notes.sort(),
  });
}

async function sideOf(
  kube: KubeClient,
  stored: MachineConfig,
  pools: readonly MachineConfigPool[] = [],
): Promise<DiffSide> {
  const { name } = stored.metadata;
  const pool = pools.find(({ metadata }) => metadata.name === poolOfRenderedConfig(name));
  const isLatest = (pinOf(pool)?.from ?? pool?.spec.configuration?.name) === name;
  if (!pool || (!isLatest && recordedOrigins(stored))) return storedSide(stored);
  const selected = (await unless([403], selectedConfigs(kube, pool))) ?? [];
  const inputs = selected.filter(({ metadata }) => !poolOfRenderedConfig(metadata.name));
  const { rendered, provenance } = renderPool(pool.metadata.name, inputs);
  return storedSide(stored, rendered && { rendered, provenance, isLatest });
}
