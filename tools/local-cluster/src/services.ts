import { existsSync } from 'node:fs';
import { bundlePath } from '@hostkeel/programs';
import { accountToken, nodeToken } from './accounts.js';
import type { ApiServer, Front } from './api-server.js';
import type { TlsFiles } from './certificates.js';
import { request } from './http.js';
import { LOOPBACK } from './ports.js';
import type { Supervisor } from './supervisor.js';

type Environment = Record<string, string>;

export interface Wiring {
  supervisor: Supervisor;
  api: ApiServer;
  redisUrl: string;
  tls: TlsFiles;
  /** Where the first config-renderer serves admission, if it does. */
  webhookAddress?: string;
  /** The caller's settings, which win over the cluster's. */
  env?: Environment;
  front?: Front;
  bundles?: Record<string, string>;
}

export interface ServiceAddresses {
  rendererAddress: string;
  policyAddress: string;
}

type Service = 'config-renderer' | 'policy-service' | 'secret-canonicalizer';
type Worker = 'scc-reconciler' | 'build-controller' | 'machine-os-builder';

/** How many processes a service has, if not one. The second is named `<service>-2`. */
export type Replicas = Partial<Record<Service | Worker, number>>;

/** Returns the addresses for the nth agent, from 0. Agents take the replicas in turn. */
export async function launchServices(
  wiring: Wiring,
  replicas: Replicas = {},
): Promise<(agent: number) => ServiceAddresses> {
  const [renderers, policies] = await Promise.all([
    launchReplicas(wiring, 'config-renderer', replicas['config-renderer']),
    launchReplicas(wiring, 'policy-service', replicas['policy-service']),
  ]);
  const inTurn = (addresses: string[], agent: number): string => addresses[agent % addresses.length] ?? '';
  return (agent) => ({ rendererAddress: inTurn(renderers, agent), policyAddress: inTurn(policies, agent) });
}

export async function launchAgent(wiring: Wiring, addresses: ServiceAddresses, node: string): Promise<void> {
  const { layout } = wiring.supervisor;
  await launch(wiring, `agent-${node}`, 'node-agent', {
    HOSTKEEL_NODE_NAME: node,
    HOSTKEEL_HOST_ROOT: layout.hostRoot(node),
    HOSTKEEL_HOST_SYSTEM: 'record',
    HOSTKEEL_REBOOT_CLEARS_RUN: 'true',
    HOSTKEEL_STAND_INS: `${layout.hostRoot(node)}/opt/stand-ins`,
    HOSTKEEL_POLICY_ADDRESS: addresses.policyAddress,
    HOSTKEEL_RENDERER_ADDRESS: addresses.rendererAddress,
    HOSTKEEL_CA_FILE: wiring.tls.caFile,
    HOSTKEEL_TOKEN_FILE: layout.secret(`agent-${node}.token`, await nodeToken(wiring.api, node)),
    HOSTKEEL_TLS_SERVER_NAME: 'localhost',
    HOSTKEEL_API_URL: wiring.api.url,
    HOSTKEEL_API_CA_FILE: wiring.api.caFile,
  });
}

function replicaNames(service: string, count = 1): string[] {
  if (!Number.isInteger(count) || count < 1) {
    throw new Error(`${service} cannot have ${count} replicas. Give a whole number from 1.`);
  }
  return Array.from({ length: count }, (_, index) => (index === 0 ? service : `${service}-${index + 1}`));
}

/** Returns the addresses that clients dial. */
export async function launchReplicas(wiring: Wiring, service: Service, count?: number): Promise<string[]> {
  const addresses = await Promise.all(
    replicaNames(service, count).map((name) => launchService(wiring, name, service)),
  );
  return wiring.front ? [await wiring.front(service, addresses)] : addresses;
}

/** For a service that serves no gRPC. */
export async function launchWorker(
  wiring: Wiring,
  service: Worker,
  replicas: Replicas = {},
  env: Environment = {},
): Promise<void> {
  await Promise.all(
    replicaNames(service, replicas[service]).map(async (name) =>
      launch(wiring, name, service, { ...(await accountSettings(wiring, service, name)), ...env }),
    ),
  );
}

/** Returns the address of its gRPC server. */
async function launchService(wiring: Wiring, name: string, service: Service): Promise<string> {
  const { supervisor, tls } = wiring;
  const address = `${LOOPBACK}:${await supervisor.port()}`;
  await launch(wiring, name, service, {
    ...(await accountSettings(wiring, service, name)),
    HOSTKEEL_GRPC_ADDRESS: address,
    HOSTKEEL_TLS_CERT_FILE: tls.certFile,
    HOSTKEEL_TLS_KEY_FILE: tls.keyFile,
    ...(name === 'config-renderer' && { HOSTKEEL_WEBHOOK_ADDRESS: wiring.webhookAddress ?? '' }),
  });
  return address;
}

/** How the process `name` reaches Redis, and the API server as `account`. */
export async function accountSettings(wiring: Wiring, account: string, name = account): Promise<Environment> {
  const { supervisor, api, redisUrl } = wiring;
  const kubeconfig = api.kubeconfig(await accountToken(api, account));
  return {
    KUBECONFIG: supervisor.layout.secret(`${name}.kubeconfig`, kubeconfig),
    HOSTKEEL_REDIS_URL: redisUrl,
  };
}

/** Adds what every Hostkeel process has to `env`. */
export async function processSettings(
  wiring: Wiring,
  env: Environment,
): Promise<{ env: Environment; healthUrl: string }> {
  const healthAddress = `${LOOPBACK}:${await wiring.supervisor.port()}`;
  return {
    env: {
      HOSTKEEL_HEALTH_ADDRESS: healthAddress,
      HOSTKEEL_LOG_LEVEL: process.env.HOSTKEEL_LOG_LEVEL || 'info',
      ...env,
      ...wiring.env,
    },
    healthUrl: `http://${healthAddress}`,
  };
}

export async function launch(wiring: Wiring, name: string, project: string, env: Environment): Promise<void> {
  const bundle = wiring.bundles?.[project] ?? bundlePath(project);
  if (!existsSync(bundle)) throw new Error(`${bundle} is missing. Run "npm run build".`);
  const settings = await processSettings(wiring, env);
  await wiring.supervisor.start({
    name,
    program: process.execPath,
    args: [bundle],
    ...settings,
    probe: () => request(`${settings.healthUrl}/readyz`),
  });
}
