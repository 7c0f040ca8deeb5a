import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import {
  crdName,
  CustomResourceDefinitions,
  findCondition,
  Label,
  MACHINE_CONFIGURATION_NAME,
  type MachineConfig,
  type MachineConfigNode,
  MachineConfigNodes,
  type MachineConfigPool,
  MachineConfigPools,
  MachineConfigs,
  MachineConfigurations,
  Nodes,
} from '@hostkeel/api';
import { type Cached, Connection, KubeClient, WatchCache } from '@hostkeel/kube';
import { type Cluster, type ClusterOptions, startCluster } from '@hostkeel/local-cluster';
import type { Context } from '../figure.js';
import { inLanes } from './lanes.js';
import { SimulatedAgent, type SimulatedHost } from './simulated-agent.js';

export const DIRECTORY = '/etc/bench';
const NO_DRAIN = {
  files: [{ path: DIRECTORY, actions: [{ type: 'Restart', restart: { serviceName: 'bench.service' } }] }],
};
export const SERVICES = ['policy-service', 'config-renderer'];
const LANES = 16;
const RECONNECTS = 5;
const PATIENCE_MS = 900_000;

export function configWith(name: string, text: string): MachineConfig {
  const files = [{ path: `${DIRECTORY}/${name}`, contents: { source: `data:,${text.padEnd(1024, '.')}` } }];
  return {
    metadata: { name, labels: { [Label.role]: 'worker' } },
    spec: { config: { ignition: { version: '3.5.0' }, storage: { files } } },
  };
}

/** A local cluster with the services' default settings, on which a change under DIRECTORY needs no drain. */
export class Testbed {
  readonly #agents = new Map<string, SimulatedAgent>();
  #added = 0;
  #changes = 0;

  private constructor(
    readonly cluster: Cluster,
    readonly kube: KubeClient,
    private readonly pools: Cached<MachineConfigPool>,
    private readonly context: Context,
  ) {}

  static async run<T>(
    context: Context,
    options: Omit<ClusterOptions, 'dir'>,
    use: (bed: Testbed) => Promise<T>,
  ): Promise<T> {
    const cluster = await startCluster({ dir: context.dir, ...options });
    const kube = new KubeClient(new Connection({ kubeconfig: cluster.kubeconfig }));
    const stop = new AbortController();
    const pools = new WatchCache(kube, MachineConfigPools, {
      trim: (pool) => pool,
      onError: () => undefined,
    });
    const bed = new Testbed(cluster, kube, pools, context);
    try {
      // It would annotate each new Node, and every write that is counted should be Hostkeel's.
      await cluster.process('kube-controller-manager').stop();
      void pools.run(stop.signal);
      await bed.until(() => kube.get(MachineConfigurations, MACHINE_CONFIGURATION_NAME));
      await kube.patch(
        MachineConfigurations,
        { name: MACHINE_CONFIGURATION_NAME },
        { spec: { nodeDisruptionPolicy: NO_DRAIN } },
      );
      return await use(bed);
    } finally {
      stop.abort();
      bed.stopAgents();
      kube.connection.close();
      await cluster.stop();
    }
  }

  /** Adds nodes with simulated agents, whose hosts have the pool's config already. */
  async addNodes(count: number, maxUnavailable: number | string): Promise<void> {
    const { kube } = this;
    const { spec } = await kube.patch(MachineConfigPools, { name: 'worker' }, { spec: { maxUnavailable } });
    const crd = await kube.get(CustomResourceDefinitions, crdName(MachineConfigs));
    const host = { config: spec.configuration?.name ?? '', installation: crd?.metadata.uid ?? '' };
    await inLanes(count, LANES, () => this.#addNode(host));
    await this.settled();
  }

  /** Replaces the oldest simulated node with a new one, and has a few other agents connect anew. */
  async churn(): Promise<void> {
    const [oldest, ...others] = [...this.#agents].slice(0, 1 + RECONNECTS);
    if (!oldest) return;
    const [name, agent] = oldest;
    agent.stop();
    this.#agents.delete(name);
    await this.kube.delete(Nodes, { name });
    this.cluster.nodes.splice(this.cluster.nodes.indexOf(name), 1);
    await this.#addNode(agent.host);
    for (const [node, each] of others) {
      each.stop();
      await this.#startAgent(node, each.host);
    }
  }

  async #addNode(host: SimulatedHost): Promise<void> {
    const number = ++this.#added;
    const name = `simulated-${number}`;
    await this.cluster.registerNode(name, { [Label.zone]: `zone-${number % 3}` });
    writeFileSync(this.#tokenFile(name), await this.cluster.nodeToken(name));
    await this.#startAgent(name, host);
  }

  #tokenFile(node: string): string {
    return join(this.context.dir, 'state', `${node}.token`);
  }

  #startAgent(node: string, host: SimulatedHost): Promise<void> {
    this.context.signal.throwIfAborted();
    const agent = new SimulatedAgent(node, this.cluster, this.#tokenFile(node), host);
    this.#agents.set(node, agent);
    return agent.start();
  }

  /** Rolls a change of one 1 KiB file out. Resolves with the milliseconds until the pool and each MachineConfigNode say that it is done. */
  async rollOut(): Promise<number> {
    const before = this.pools.get('worker')?.spec.configuration?.name;
    const config = configWith('50-bench', `change-${this.#changes}`);
    const started = performance.now();
    if (this.#changes++ === 0) await this.kube.create(MachineConfigs, config);
    else await this.kube.patch(MachineConfigs, config.metadata, config);
    return (await this.settled(before)) - started;
  }

  /** Waits until every node is on a target other than `left`, and gives the time at which that was so. */
  async settled(left?: string): Promise<number> {
    const { length } = this.cluster.nodes;
    const target = await this.until(() => {
      const pool = this.pools.get('worker');
      const { updatedMachineCount, observedGeneration, configuration } = pool?.status ?? {};
      const done =
        pool &&
        observedGeneration === pool.metadata.generation &&
        findCondition(pool, 'Updated')?.status === 'True';
      return done && updatedMachineCount === length && configuration?.name !== left
        ? configuration?.name
        : undefined;
    });
    // The pool's status is often the last to be written, and then the time of listing is not the rollout's.
    let asked = performance.now();
    const lags = (report?: MachineConfigNode): boolean => report?.status?.configVersion?.current !== target;
    const reports = new Map(
      (await this.kube.list(MachineConfigNodes)).map((each) => [each.metadata.name, each]),
    );
    for (const node of this.cluster.nodes.filter((name) => lags(reports.get(name)))) {
      await this.until(
        async () => (lags(await this.kube.get(MachineConfigNodes, node)) ? undefined : true),
        20,
      );
      asked = performance.now();
    }
    return asked;
  }

  async until<T>(find: () => T | undefined | Promise<T | undefined>, pauseMs = 5): Promise<T> {
    const deadline = performance.now() + PATIENCE_MS;
    while (performance.now() < deadline) {
      const found = await find();
      if (found !== undefined) return found;
      await delay(pauseMs, undefined, { signal: this.context.signal });
    }
    throw new Error(
      `The cluster has not got there in 15 minutes. The pool is ${JSON.stringify(this.pools.get('worker'))}`,
    );
  }

  stopAgents(): void {
    for (const agent of this.#agents.values()) agent.stop();
    this.#agents.clear();
  }

  /** Leaves the API server to a bare loop. */
  async stopHostkeel(): Promise<void> {
    this.stopAgents();
    await Promise.all(SERVICES.map((name) => this.cluster.process(name).stop()));
  }
}
