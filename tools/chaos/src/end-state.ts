import { findCondition, MachineConfigPools, MachineOSConfigs, Nodes, SlotLedgers } from '@hostkeel/api';
import { request } from '@hostkeel/local-cluster';
import { replicasOf, SERVICES, type Stage } from './stage.js';
import { BUDGETS, describeNode, isDisrupted } from './watcher.js';

/** What keeps the cluster from being at rest on its targets. */
export async function unsettled(stage: Stage): Promise<string[]> {
  return (await Promise.all([nodes, slots, builds, processes].map((check) => check(stage)))).flat();
}

async function nodes({ kube, watcher, live }: Stage): Promise<string[]> {
  const problems: string[] = [];
  const targets = new Map<string, string | undefined>();
  for (const name of Object.keys(BUDGETS)) {
    const pool = await kube.get(MachineConfigPools, name);
    const ready = pool && findCondition(pool, 'Ready');
    targets.set(name, pool?.spec.configuration?.name);
    if (ready?.status !== 'True')
      problems.push(`pool ${name} is not Ready: ${ready?.message ?? 'no status'}`);
  }
  const stored = await kube.list(Nodes);
  if (stored.length !== live.size) problems.push(`there are ${stored.length} Nodes for ${live.size} hosts`);
  for (const { metadata } of stored) {
    const node = watcher.nodes.get(metadata.name);
    if (!node || String(node.revision) !== metadata.resourceVersion)
      problems.push(`the watcher has not seen the last version of ${metadata.name}`);
    else if (isDisrupted(node) || node.taints.length > 0 || node.state !== 'Done')
      problems.push(`${describeNode(node)} is not back in service`);
    else if (node.config !== targets.get(node.pool))
      problems.push(`${node.name} is not on its pool's target`);
  }
  return problems;
}

async function slots({ kube }: Stage): Promise<string[]> {
  return (await kube.list(SlotLedgers)).flatMap(({ metadata, spec }) =>
    spec.slots.map(({ node }) => `ledger ${metadata.name} still has a slot for ${node}`),
  );
}

async function builds({ kube }: Stage): Promise<string[]> {
  return (await kube.list(MachineOSConfigs))
    .filter((config) => findCondition(config, 'Stalled')?.reason !== 'PoolNotFound')
    .map(({ metadata }) => `MachineOSConfig ${metadata.name} has not been told that its pool is missing`);
}

async function processes({ cluster, live }: Stage): Promise<string[]> {
  const names = [...SERVICES.flatMap(replicasOf), ...[...live.keys()].map((node) => `agent-${node}`)];
  const ask = (name: string): Promise<string[]> =>
    request(`${cluster.process(name).healthUrl ?? ''}/readyz`).then(
      () => [],
      () => [`${name} is not ready`],
    );
  return (await Promise.all(names.map(ask))).flat();
}
