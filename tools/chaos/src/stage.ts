import { join } from 'node:path';
import { Nodes } from '@hostkeel/api';
import { Connection, KubeClient, unless } from '@hostkeel/kube';
import { type Cluster, startCluster } from '@hostkeel/local-cluster';
import { Etcd } from './etcd.js';
import { noteReboots } from './hosts.js';
import { buildMutant } from './mutant.js';
import { TcpProxy } from './proxy.js';
import type { Trial } from './trial.js';
import { JOINING_TAINT, type Pool, Watcher, WIDE_LABEL } from './watcher.js';

export const SERVICES = [
  'config-renderer',
  'policy-service',
  'secret-canonicalizer',
  'scc-reconciler',
  'build-controller',
  'machine-os-builder',
];
export const replicasOf = (service: string): string[] => [service, `${service}-2`];

/** A local cluster with two replicas of each service behind proxies, under the watcher's eye. */
export class Stage {
  readonly kube: KubeClient;
  readonly etcd: Etcd;
  readonly watcher = new Watcher();
  /** The nodes that have an agent now. `cluster.nodes` keeps the deleted ones too. */
  readonly live = new Map<string, Pool>();
  #named = 0;

  private constructor(
    readonly trial: Trial,
    readonly cluster: Cluster,
    private readonly proxies: ReadonlyMap<string, TcpProxy>,
  ) {
    this.kube = new KubeClient(new Connection({ kubeconfig: cluster.kubeconfig }));
    this.etcd = new Etcd(cluster.etcd);
    void trial.guard(this.#watch());
  }

  static async start(trial: Trial, mutant: boolean): Promise<Stage> {
    const bundle = join(trial.dir, 'policy-service-mutant.cjs');
    if (mutant) await buildMutant(bundle);
    const proxies = new Map<string, TcpProxy>();
    try {
      const cluster = await startCluster({
        dir: trial.dir,
        nodes: 0,
        env: { HOSTKEEL_SETTLE_MS: '300' },
        pods: true,
        builds: true,
        scc: true,
        replicas: Object.fromEntries(SERVICES.map((service) => [service, 2])),
        bundles: mutant ? { 'policy-service': bundle } : {},
        storeJson: true,
        front(server, addresses) {
          const proxy = new TcpProxy(addresses.map((address) => Number(address.split(':')[1])));
          proxies.set(server, proxy);
          return proxy.listen();
        },
      });
      return new Stage(trial, cluster, proxies);
    } catch (error) {
      for (const proxy of proxies.values()) proxy.close();
      throw error;
    }
  }

  proxy(server: string): TcpProxy {
    const proxy = this.proxies.get(server);
    if (!proxy) throw new Error(`${server} has no proxy.`);
    return proxy;
  }

  members(pool: Pool): string[] {
    return [...this.live.keys()].filter((node) => this.live.get(node) === pool);
  }

  /** A node that is `joining` registers as unconfigured, and so takes its first config outside the budget. */
  async addNode(pool: Pool, joining = false): Promise<string> {
    const name = `node-${++this.#named}`;
    noteReboots(this.cluster.hostRoot(name));
    await this.cluster.addNode(name, {
      labels: pool === 'wide' ? { [WIDE_LABEL]: '' } : {},
      taints: joining ? [{ key: JOINING_TAINT, effect: 'NoSchedule' }] : [],
    });
    this.live.set(name, pool);
    return name;
  }

  async deleteNode(name: string): Promise<void> {
    await this.trial.persist(`the deletion of ${name}`, () =>
      unless([404], this.kube.delete(Nodes, { name })),
    );
  }

  async stop(): Promise<void> {
    this.trial.end();
    this.kube.connection.close();
    await this.cluster.stop();
    for (const proxy of this.proxies.values()) proxy.close();
  }

  /** From etcd itself, which no fault stops, so that no restart of the API server hides a version. */
  async #watch(): Promise<void> {
    for await (const write of this.etcd.writes('/registry/minions', this.trial.signal)) {
      this.trial.fail(this.watcher.take(write));
      const seen = this.watcher.nodes.get(write.key);
      this.trial.note(`node: ${JSON.stringify(seen ?? { name: write.key, deleted: true })}`);
    }
  }
}
