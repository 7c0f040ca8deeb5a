import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { dump } from 'js-yaml';
import { auditFlags } from './audit/flags.js';
import { createSigningKey, createTlsFiles, type TlsFiles } from './certificates.js';
import { launchEtcd } from './etcd.js';
import { flags } from './flags.js';
import { request } from './http.js';
import { LOOPBACK } from './ports.js';
import type { Supervisor } from './supervisor.js';

/** Given the `host:port` of each replica of a server, gives the one that its clients are to dial. */
export type Front = (server: string, addresses: string[]) => Promise<string>;

export interface ApiServerOptions {
  /** Stands between the API server and etcd, and between the services' replicas and their clients. */
  front?: Front;
  /** Stores every object as JSON, for whoever reads etcd directly. */
  storeJson?: boolean;
}

export interface ApiServer {
  /** Its certificate serves a client too. */
  etcd: { url: string; tls: TlsFiles };
  url: string;
  caFile: string;
  signingKeyFile: string;
  adminToken: string;
  /** A GET, or a POST of `body`, as the administrator. */
  call: (path: string, body?: object) => Promise<unknown>;
  /** The text of a kubeconfig: the administrator's, unless a token is given. */
  kubeconfig: (token?: string) => string;
}

export async function launchApiServer(
  supervisor: Supervisor,
  program: string,
  { front, storeJson }: ApiServerOptions = {},
): Promise<ApiServer> {
  const { layout } = supervisor;
  const etcd = await launchEtcd(supervisor);
  const port = await supervisor.port();
  const url = `https://${LOOPBACK}:${port}`;
  const tls = await createTlsFiles(layout, 'kube-apiserver');
  const signingKeyFile = await createSigningKey(layout, 'service-accounts');
  const adminToken = randomBytes(24).toString('hex');
  const ca = readFileSync(tls.caFile);
  const asAdmin = { ca, headers: { authorization: `Bearer ${adminToken}` } };

  await supervisor.start({
    name: 'kube-apiserver',
    program,
    args: flags({
      'etcd-servers': front ? `https://${await front('etcd', [new URL(etcd.url).host])}` : etcd.url,
      ...(storeJson && { 'storage-media-type': 'application/json' }),
      'etcd-cafile': etcd.tls.caFile,
      'etcd-certfile': etcd.tls.certFile,
      'etcd-keyfile': etcd.tls.keyFile,
      'bind-address': LOOPBACK,
      'advertise-address': LOOPBACK,
      'secure-port': port,
      'tls-cert-file': tls.certFile,
      'tls-private-key-file': tls.keyFile,
      'token-auth-file': layout.secret('tokens.csv', `${adminToken},admin,admin,system:masters\n`),
      'authorization-mode': 'Node,RBAC',
      'service-account-issuer': 'https://kubernetes.default.svc',
      'service-account-key-file': signingKeyFile,
      'service-account-signing-key-file': signingKeyFile,
      'service-cluster-ip-range': '10.96.0.0/24',
      'allow-privileged': true,
      // Loopback is not allowed as the endpoint of the "kubernetes" Service.
      'endpoint-reconciler-type': 'none',
      // No node has such an address, so "kubectl logs" fails at once and dials nothing.
      'kubelet-preferred-address-types': 'ExternalIP',
      // A webhook or an APIService that names a Service then needs an endpoint, and no pod has an address.
      // Otherwise the Service's own address would be dialled, on whatever network this machine is in.
      'enable-aggregator-routing': true,
      // It taints each new node as not ready, and the controller that would lift the taint is off.
      'disable-admission-plugins': 'TaintNodesByCondition',
      // Open watches would otherwise hold up a stop for a minute.
      'shutdown-watch-termination-grace-period': '1s',
      'shutdown-send-retry-after': true,
      ...auditFlags(layout),
    }),
    probe: () => request(`${url}/readyz`, asAdmin),
  });

  return {
    etcd,
    url,
    caFile: tls.caFile,
    signingKeyFile,
    adminToken,
    call: async (path, body) => JSON.parse(await request(url + path, asAdmin, body)) as unknown,
    kubeconfig: (token = adminToken) => kubeconfig(url, ca, token),
  };
}

function kubeconfig(server: string, ca: Buffer, token: string): string {
  const name = 'hostkeel-local';
  return dump(
    {
      apiVersion: 'v1',
      kind: 'Config',
      clusters: [{ name, cluster: { server, 'certificate-authority-data': ca.toString('base64') } }],
      users: [{ name, user: { token } }],
      contexts: [{ name, context: { cluster: name, user: name } }],
      'current-context': name,
    },
    { lineWidth: -1 },
  );
}
