import { existsSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { messageOf } from '@hostkeel/host-model';
// The package's index would add every generated API client to each bundle.
import { KubeConfig } from '@kubernetes/client-node/dist/config.js';

const IN_CLUSTER_TOKEN = '/var/run/secrets/kubernetes.io/serviceaccount/token';
const CREDENTIALS_LIFETIME_MS = 10_000;
/** Watches aside. Without a limit, hundreds of reports at once would each cost a TLS handshake. */
const MOST_CONNECTIONS = 64;

export interface ConnectionOptions {
  /** One file, or several joined as in KUBECONFIG. By default KUBECONFIG, ~/.kube/config, or the pod's account. */
  kubeconfig?: string;
  context?: string;
}

export interface RawRequest {
  method: string;
  path: string;
  headers: Record<string, string>;
  body?: string;
  signal: AbortSignal;
  /** It holds its connection for minutes, so it must neither wait for one nor make others wait. */
  lasting?: boolean;
}

/** Authenticated, kept-alive connections to one API server. */
export class Connection {
  readonly server: string;
  readonly #config: KubeConfig;
  readonly #transport: typeof http | typeof https;
  readonly #agent: http.Agent;
  readonly #watchAgent: http.Agent;
  #closed = false;
  #credentials?: { options: https.RequestOptions; until: number };

  constructor(options: ConnectionOptions = {}) {
    this.#config = loadKubeConfig(options);
    const cluster = this.#config.getCurrentCluster();
    if (!cluster) {
      const context = this.#config.getCurrentContext();
      throw new Error(
        `the kubeconfig has no cluster for ${context ? `context "${context}"` : 'want of a current context'}; choose one from "kubectl config get-contexts"`,
      );
    }
    this.server = cluster.server.replace(/\/$/, '');
    this.#transport = this.server.startsWith('http:') ? http : https;
    this.#agent = new this.#transport.Agent({ keepAlive: true, maxSockets: MOST_CONNECTIONS });
    this.#watchAgent = new this.#transport.Agent({ keepAlive: true });
  }

  async send({ method, path, headers, body, signal, lasting }: RawRequest): Promise<http.IncomingMessage> {
    const options = await this.#options();
    // Closing resets the requests under way, and a read would otherwise be made again.
    if (this.#closed) throw new Error('the connection has been closed');
    const allHeaders = {
      ...(options.headers as http.OutgoingHttpHeaders),
      ...headers,
      // Node sends the body of a DELETE only if its length is given.
      'content-length': Buffer.byteLength(body ?? ''),
    };
    const agent = lasting && options.agent === this.#agent ? this.#watchAgent : options.agent;
    return new Promise((resolve, reject) => {
      // A request that waits for a connection does not notice its signal by itself.
      const abort = (): void => reject(new DOMException('the request was aborted', 'AbortError'));
      if (!lasting) signal.addEventListener('abort', abort);
      this.#transport
        .request(this.server + path, { ...options, agent, method, headers: allHeaders, signal })
        .on('close', () => signal.removeEventListener('abort', abort))
        .on('response', resolve)
        .on('error', reject)
        .end(body);
    });
  }

  close(): void {
    this.#closed = true;
    this.#agent.destroy();
    this.#watchAgent.destroy();
  }

  /** Credentials are read again every few seconds, because tokens and certificates rotate. */
  async #options(): Promise<https.RequestOptions> {
    if (!this.#credentials || performance.now() > this.#credentials.until) {
      const options: https.RequestOptions = {};
      await this.#config.applyToHTTPSOptions(options);
      // The client's own agent would open a connection per request. Only a proxy needs it.
      if (!this.#config.getCurrentCluster()?.proxyUrl) options.agent = this.#agent;
      this.#credentials = { options, until: performance.now() + CREDENTIALS_LIFETIME_MS };
    }
    return this.#credentials.options;
  }
}

// KubeConfig.loadFromDefault is not used: with nothing configured it would dial localhost:8080.
function loadKubeConfig({ kubeconfig = process.env.KUBECONFIG, context }: ConnectionOptions): KubeConfig {
  const named = kubeconfig?.split(delimiter).filter(Boolean) ?? [];
  const files = (named.length > 0 ? named : [join(homedir(), '.kube/config')]).filter((file) =>
    existsSync(file),
  );
  const config = new KubeConfig();
  if (files.length > 0) {
    config.loadFromOptions(mergeKubeConfigs(files.map(readKubeConfig)));
  } else if (named.length > 0) {
    throw new Error(`there is no kubeconfig at ${named.join(' or ')}; correct the path`);
  } else if (existsSync(IN_CLUSTER_TOKEN)) {
    config.loadFromCluster();
  } else {
    throw new Error('no cluster is configured; set KUBECONFIG to the path of a kubeconfig');
  }
  if (context) config.setCurrentContext(context);
  return config;
}

function readKubeConfig(file: string): KubeConfig {
  const config = new KubeConfig();
  try {
    config.loadFromFile(file);
  } catch (error) {
    // A YAML error quotes the file after its first line, and the file holds credentials.
    const [cause] = messageOf(error).split('\n');
    throw new Error(`cannot read the kubeconfig ${file}: ${cause ?? ''}`, { cause: error });
  }
  return config;
}

/** As in kubectl, the first file to define a name wins: look-ups take the first match. */
function mergeKubeConfigs(configs: KubeConfig[]): Parameters<KubeConfig['loadFromOptions']>[0] {
  return {
    clusters: configs.flatMap((each) => each.clusters),
    users: configs.flatMap((each) => each.users),
    contexts: configs.flatMap((each) => each.contexts),
    currentContext: configs.find((each) => each.currentContext)?.currentContext ?? '',
  };
}
