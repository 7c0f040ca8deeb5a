import { randomUUID } from 'node:crypto';
import {
  type KubeObject,
  MachineConfigNodes,
  MachineConfigPools,
  MachineConfigs,
  NodeAnnotation,
  Nodes,
  type Resource,
  SlotLedgers,
} from '@hostkeel/api';
import { EventRecorder, type KubeClient } from '@hostkeel/kube';
import { inLanes } from './lanes.js';
import { configWith } from './testbed.js';
import { REFUSED, type Writes } from './writes.js';

/** More at once only waits in the API server's queue. */
const MOST_AT_ONCE = 32;

/**
 * How many milliseconds the same writes take when a loop makes them with no reads, watches or decisions: as many
 * as each resource accepted, on objects of the same size, all resources at once.
 * `width` is how many nodes the rollout had under way.
 */
export async function floorOf(kube: KubeClient, writes: Writes, width: number): Promise<number> {
  const nodes = await kube.list(Nodes);
  // Each object is the promise of its latest write, so that the next one follows that.
  const latest = <T>(objects: T[]): Promise<T>[] => objects.map((object) => Promise.resolve(object));
  const reports = latest(await kube.list(MachineConfigNodes));
  const ledgers = latest(await kube.list(SlotLedgers));
  const pools = latest(await kube.list(MachineConfigPools, { fieldSelector: 'metadata.name=worker' }));
  const mark = (): string => `rendered-worker-${randomUUID().replaceAll('-', '')}`;
  const events = new EventRecorder(kube, 'bench', () => undefined);

  /** Takes the objects in turn. Each write changes its object, since the API server skips one that does not. */
  const replacing =
    <T extends KubeObject>(
      resource: Resource<T>,
      objects: Promise<T>[],
      change: (object: T) => Partial<T>,
      subresource?: 'status',
    ) =>
    async (index: number): Promise<void> => {
      const last = objects[index % objects.length];
      if (last)
        await (objects[index % objects.length] = last.then((object) =>
          kube.replace(resource, { ...object, ...change(object) }, subresource),
        ));
    };

  const writers: Partial<Record<string, (index: number) => Promise<unknown>>> = {
    nodes: (index) => {
      const { name = '', annotations = {} } = nodes[index % nodes.length]?.metadata ?? {};
      const update = annotations[NodeAnnotation.update]?.replace(
        /"claim":"[^"]*"/,
        `"claim":"${randomUUID()}"`,
      );
      return kube.patch(Nodes, { name }, { metadata: { annotations: { [NodeAnnotation.update]: update } } });
    },
    machineconfignodes: replacing(MachineConfigNodes, reports, ({ spec }) => ({
      spec: { ...spec, configVersion: { desired: mark() } },
    })),
    'machineconfignodes/status': replacing(
      MachineConfigNodes,
      reports,
      ({ status }) => ({ status: { ...status, configVersion: { desired: mark() } } }),
      'status',
    ),
    slotledgers: replacing(SlotLedgers, ledgers, () => {
      const slot = { pool: 'worker', budget: 'NoDrain', config: mark(), claim: randomUUID() } as const;
      return {
        spec: { slots: nodes.slice(0, width).map(({ metadata }) => ({ ...slot, node: metadata.name })) },
      };
    }),
    machineconfigpools: replacing(MachineConfigPools, pools, ({ spec }) => ({
      spec: { ...spec, configuration: { name: mark() } },
    })),
    'machineconfigpools/status': replacing(
      MachineConfigPools,
      pools,
      ({ status }) => ({ status: { ...status, configuration: { name: mark() } } }),
      'status',
    ),
    machineconfigs: () => kube.create(MachineConfigs, configWith(`floor-${randomUUID()}`, '')),
    events: () =>
      events.record(
        MachineConfigPools,
        { metadata: { name: 'worker' } },
        { reason: 'Floor', message: mark() },
      ),
  };

  async function repeat(resource: string): Promise<void> {
    for (const key of [resource, `${resource}/status`].filter((each) => writes.has(each))) {
      const write = writers[key];
      if (!write) throw new Error(`The bare loop cannot repeat the writes to ${key}.`);
      const perNode = resource === 'nodes' || resource === 'machineconfignodes';
      await inLanes(writes.get(key) ?? 0, perNode ? Math.min(width, MOST_AT_ONCE) : 1, write);
    }
  }

  const accepted = [...writes.keys()].filter((key) => !key.endsWith(REFUSED));
  const started = performance.now();
  await Promise.all([...new Set(accepted.map((key) => key.replace('/status', '')))].map(repeat));
  return performance.now() - started;
}
