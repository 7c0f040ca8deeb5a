import { ConfigMaps, type MachineConfig, type MachineConfigPool, policySelects } from '@hostkeel/api';
import { blockingBudgets } from '@hostkeel/drain';
import { printable } from '@hostkeel/host-model';
import type { KubeClient } from '@hostkeel/kube';
import type { SourceObjects } from '@hostkeel/plugin-api';
import { selectConfigs, unselected } from '@hostkeel/render';
import { withCluster } from '../cluster/connect.js';
import type { ClusterOptions } from '../cluster/options.js';
import { notInCluster } from '../cluster/read-pools.js';
import { type Io, toLines } from '../command.js';
import { type Diagnostic, explainedBy, report } from '../diagnostics.js';
import { builtInCheck } from '../input/gates.js';
import { documentOf, type Inputs, readInputs, requireConfigs } from '../input/inputs.js';
import type { InputOptions } from '../input/options.js';
import { readOSConfigs } from '../input/os-configs.js';
import type { NodeOptions } from '../node/options.js';
import { strayWarnings } from '../render-findings.js';
import { findingsOf } from './cluster-findings.js';
import { membersOf } from './cluster-nodes.js';
import { withNotes } from './cluster-notes.js';
import type { Proposal } from './cluster-overlay.js';
import { type Comparison, forecastPool, type PoolForecast, renderIn } from './cluster-pool.js';
import { objectsRead, propose, withRefusals } from './cluster-proposal.js';
import { type ClusterState, type Declared, ifAllowed, readCluster } from './cluster-read.js';
import { clusterObjects, latestRendered, objectsAfter, pinInCluster } from './cluster-sources.js';
import { withNodeAnswers } from './nodes/with-answers.js';
import type { PoolPlan } from './pool-plan.js';

export interface ClusterPlanOptions extends ClusterOptions, InputOptions, NodeOptions {
  filename?: string[];
  delete?: string[];
  pool?: string;
  nodes?: boolean;
  timeout?: number;
}

/** Compares the cluster with what applying the files, and deleting some configs, would make of it. It writes nothing but the NodePlans of `nodes`. */
export async function planAgainstCluster(options: ClusterPlanOptions, io: Io): Promise<PoolPlan[]> {
  const { filename = [], delete: deleted = [], pool: named } = options;
  const files = await readInputs(filename, io, options);
  const { osConfigs } = readOSConfigs(files);
  const hasSettings =
    files.pools.length + files.rolloutPolicies.length + osConfigs.length > 0 ||
    files.configuration !== undefined ||
    files.others.some(({ object }) => object.kind === ConfigMaps.kind);
  if (filename.length > 0 && !hasSettings) explainedBy(files.diagnostics, io, () => requireConfigs(files));
  const check = await builtInCheck();
  return withCluster(options, async (kube) => {
    const schemes = files.registry?.sources;
    const cluster: ClusterState = { ...(await readCluster(kube, io)), schemes };
    const proposed = await propose(kube, cluster, { inputs: files, deleted }, check, io);
    const { inputs, touched, diagnostics } = proposed;
    const next: Declared = { ...proposed.next, schemes };
    const comparison = { cluster, next, check, flags: options, generates: touched.size > 0 };
    const proposal = { inputs, deleted: [...deleted, ...touched] };
    const pools = explainedBy(diagnostics, io, () => choosePools(named, proposal, comparison));

    const live = clusterObjects(kube, io);
    const pin = async (state: Declared, objects: SourceObjects): Promise<Declared['pinned']> => {
      const chosen = state.pools.filter(({ metadata }) =>
        pools.some((pool) => pool.metadata.name === metadata.name),
      );
      const entries = chosen.map(async (pool) => {
        const result = await pinInCluster(
          inputs,
          renderIn(state, pool),
          objects,
          latestRendered(pool, cluster),
        );
        return [pool.metadata.name, result] as const;
      });
      return new Map(await Promise.all(entries));
    };
    cluster.pinned = await pin(cluster, live);
    next.pinned = await pin(next, objectsAfter(inputs, live));
    warnOfSecrets(pools, next, inputs, io);
    const isProposed = ({ metadata }: MachineConfig): boolean =>
      documentOf(inputs, metadata.name) !== undefined;
    const renders = pools.map((pool) => ({
      pool,
      result: withRefusals(pool, renderIn(next, pool), isProposed, comparison),
    }));
    const found = renders.map(({ pool, result }) => findingsOf(inputs, pool.metadata.name, result));
    const unplaced = found.flatMap((each) => each.unplaced);
    io.err(toLines([...new Set(unplaced.map(({ severity, message }) => `${severity}: ${message}`))]));
    report(
      [
        ...diagnostics,
        ...strays(inputs, next.configs, next.pools),
        ...found.flatMap((each) => each.diagnostics),
      ],
      io,
    );
    if (unplaced.some(({ severity }) => severity === 'error')) {
      throw new Error('the cluster could not render this; correct what is named above, or --delete it');
    }
    const forecasts = renders.map(({ pool, result }) => forecastPool(pool, result, comparison));
    const plans: PoolPlan[] = [];
    for (const forecast of forecasts)
      plans.push(await withBudgets(kube, forecast, cluster.nodes !== undefined, io));
    if (!options.nodes) return plans;
    return withNodeAnswers(kube, plans, { forecasts, comparison, inputs, timeout: options.timeout }, io);
  });
}

function warnOfSecrets(pools: readonly MachineConfigPool[], next: Declared, inputs: Inputs, io: Io): void {
  const secrets = pools
    .flatMap((pool) => objectsRead(pool, next, inputs))
    .filter(({ kind }) => kind === 'Secret');
  for (const name of new Set(secrets.map((secret) => secret.name)))
    io.err(
      `warning: the plan reads no Secret of the cluster; if ${name} changes, so do the files that come from it\n`,
    );
}

function choosePools(
  named: string | undefined,
  proposal: Proposal,
  comparison: Comparison,
): MachineConfigPool[] {
  const { pools } = comparison.next;
  const names = pools.map(({ metadata }) => metadata.name);
  if (named !== undefined && !names.includes(named)) throw notInCluster('pool', named, names);
  return pools
    .filter((pool) =>
      named === undefined ? isAffected(pool, proposal, comparison) : pool.metadata.name === named,
    )
    .sort((a, b) => (a.metadata.name < b.metadata.name ? -1 : 1));
}

function isAffected(
  pool: MachineConfigPool,
  { inputs, deleted }: Proposal,
  { cluster, next }: Comparison,
): boolean {
  const { name } = pool.metadata;
  const given = inputs.rolloutPolicies.map(({ metadata }) => metadata.name);
  const members = ({ pools }: typeof next): string =>
    membersOf(name, pools, cluster.nodes)
      .map((node) => node.name)
      .join();
  return (
    inputs.configuration !== undefined ||
    inputs.pools.some(({ metadata }) => metadata.name === name) ||
    readOSConfigs(inputs).osConfigs.some(({ config }) => config.spec.machineConfigPool.name === name) ||
    members(cluster) !== members(next) ||
    objectsRead(pool, next, inputs).length > 0 ||
    [cluster, next].some(
      ({ configs, policies }) =>
        selectConfigs(pool.spec.machineConfigSelector, configs).some(
          ({ metadata }) => deleted.includes(metadata.name) || documentOf(inputs, metadata.name),
        ) || policies.some((policy) => given.includes(policy.metadata.name) && policySelects(policy, pool)),
    )
  );
}

function strays(
  inputs: Inputs,
  configs: readonly MachineConfig[],
  pools: readonly MachineConfigPool[],
): Diagnostic[] {
  const selectors = new Map(pools.map(({ metadata, spec }) => [metadata.name, spec.machineConfigSelector]));
  return strayWarnings(inputs, unselected(selectors, configs));
}

async function withBudgets(
  kube: KubeClient,
  forecast: PoolForecast,
  knowsNodes: boolean,
  io: Io,
): Promise<PoolPlan> {
  if (!knowsNodes) return withNotes(forecast, undefined);
  const drained = forecast.groups
    .filter(({ cost }) => cost.drain)
    .flatMap(({ nodes }) => nodes.map(({ name }) => name));
  const loss = `checks no PodDisruptionBudget for pool ${printable(forecast.name)}`;
  return withNotes(forecast, await ifAllowed(blockingBudgets(kube, drained), loss, io));
}
