import { isDeepStrictEqual } from 'node:util';
import { MACHINE_CONFIG_GROUP, type MachineConfigPool, type Taint } from '@hostkeel/api';
import { ETCD, KUBERNETES, missingPrograms, MissingProgramsError, REDIS } from '@hostkeel/programs';
import { installAccounts, nodeToken } from './accounts.js';
import { registerAdmission } from './admission.js';
import type { ApiServer, ApiServerOptions } from './api-server.js';
import { launchBuilds } from './builds.js';
import { createTlsFiles } from './certificates.js';
import { type ControlPlane, launchControllerManager, launchControlPlane } from './control-plane.js';
import { addNodeFiles, createHostRoot, registerNode } from './nodes.js';
import { launchPodSupport } from './pods.js';
import { LOOPBACK } from './ports.js';
import { launchRedis } from './redis.js';
import {
  launchAgent,
  launchServices,
  launchWorker,
  type Replicas,
  type ServiceAddresses,
} from './services.js';
import { Supervisor } from './supervisor.js';

// More at once only makes each slower, until one misses its deadline.
const AGENTS_AT_ONCE = 8;

export interface ClusterOptions extends ApiServerOptions {
  dir: string;
  nodes: number;
  /** Added to the environment of every Hostkeel process. */
  env?: Record<string, string>;
  /** Adds kube-scheduler and the simulator, so that pods are placed, become ready and go. */
  pods?: boolean;
  /** Adds secret-canonicalizer, build-controller and machine-os-builder. */
  builds?: boolean;
  /** Adds scc-reconciler. */
  scc?: boolean;
  /** Registers the webhook, so that bad objects are refused and never stored. */
  admission?: boolean;
  replicas?: Replicas;
  /** By project, a bundle to run in place of the one in dist/. */
  bundles?: Record<string, string>;
}

export interface NodeOptions {
  labels?: Record<string, string>;
  taints?: Taint[];
  /** Whether to start an agent for it, as is the default. */
  agent?: boolean;
}

export interface Cluster extends ControlPlane, ServiceAddresses {
  dir: string;
  /** Includes those added later. */
  nodes: string[];
  hostRoot: (node: string) => string;
  redisUrl: string;
  etcd: ApiServer['etcd'];
  /** The authority behind the services' gRPC certificate. */
  caFile: string;
  /** The API server, as `https://host:port`, and the authority behind its certificate. */
  apiUrl: string;
  apiCaFile: string;
  /** A new token like the one that the node's agent holds. */
  nodeToken: (node: string) => Promise<string>;
  /** Only the Node object, with no host and no agent. */
  registerNode: (name: string, labels?: Record<string, string>) => Promise<void>;
  /** Resolves when the node's agent, if it has one, is ready. */
  addNode: (name: string, options?: NodeOptions) => Promise<void>;
}

/** Resolves when every process is ready and the pool "worker" has adopted all the nodes. */
export function startCluster(options: ClusterOptions): Promise<Cluster> {
  return new Supervisor(options.dir).allOrNothing((supervisor) => launchCluster(supervisor, options));
}

/** Fetches the programs that are missing, or throws a MissingProgramsError that names them all. */
export function requirePrograms(): void {
  const missing = missingPrograms([ETCD, KUBERNETES, REDIS]);
  if (missing.length === 0) return;
  throw new MissingProgramsError(['The local cluster cannot run here:', ...missing].join('\n  '));
}

export async function launchCluster(supervisor: Supervisor, options: ClusterOptions): Promise<Cluster> {
  const { layout } = supervisor;
  const [{ controlPlane, api }, redis, tls] = await Promise.all([
    launchControlPlane(supervisor, options),
    launchRedis(supervisor),
    createTlsFiles(layout, 'services'),
  ]);
  await installAccounts(api, controlPlane.kubectl);
  const webhookAddress = options.admission ? `${LOOPBACK}:${await supervisor.port()}` : undefined;
  const { env, front, bundles } = options;
  const wiring = { supervisor, api, webhookAddress, redisUrl: redis.url, tls, env, front, bundles };
  const [addressesFor] = await Promise.all([
    launchServices(wiring, options.replicas),
    launchControllerManager(supervisor, api),
    options.pods && launchPodSupport(supervisor, api),
    options.builds && launchBuilds(wiring, controlPlane.kubectl, options),
    options.scc && launchWorker(wiring, 'scc-reconciler', options.replicas),
  ]);
  if (webhookAddress) await registerAdmission(wiring, webhookAddress);

  let agents = 0;
  const createNode = async (
    name: string,
    { labels, taints, agent = true }: NodeOptions = {},
  ): Promise<void> => {
    // Before any wait, so that a node gets the same replica in every run.
    const addresses = agent ? addressesFor(agents++) : undefined;
    // Before the files, so that the API server refuses a bad or repeated name before it is used as a path.
    await registerNode(api, name, labels, taints);
    createHostRoot(layout.hostRoot(name));
    addNodeFiles(layout.hostRoot(name));
    if (addresses) await launchAgent(wiring, addresses, name);
  };
  const nodes = Array.from({ length: options.nodes }, (_, index) => `node-${index + 1}`);
  for (let first = 0; first < nodes.length; first += AGENTS_AT_ONCE) {
    await Promise.all(nodes.slice(first, first + AGENTS_AT_ONCE).map((name) => createNode(name)));
  }
  await supervisor
    .process('policy-service')
    .waitUntil('the pool "worker" is updated', () => checkWorkers(api, nodes.length), supervisor.processes);

  return {
    ...controlPlane,
    ...addressesFor(0),
    dir: layout.dir,
    nodes,
    hostRoot: (node) => layout.hostRoot(node),
    redisUrl: redis.url,
    etcd: api.etcd,
    caFile: tls.caFile,
    apiUrl: api.url,
    apiCaFile: api.caFile,
    nodeToken: (node) => nodeToken(api, node),
    registerNode: async (name, labels) => {
      await registerNode(api, name, labels);
      nodes.push(name);
    },
    addNode: async (name, nodeOptions) => {
      await createNode(name, nodeOptions);
      nodes.push(name);
    },
  };
}

async function checkWorkers(api: ApiServer, count: number): Promise<void> {
  const path = `/apis/${MACHINE_CONFIG_GROUP}/v1/machineconfigpools/worker`;
  const { status } = (await api.call(path)) as MachineConfigPool;
  const updated = status?.conditions?.find(({ type }) => type === 'Updated')?.status;
  const found = [updated, status?.machineCount, status?.updatedMachineCount];
  if (!isDeepStrictEqual(found, ['True', count, count]))
    throw new Error(`its status is ${JSON.stringify(status)}`);
}
