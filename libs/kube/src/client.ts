import type { IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import { type KubeObject, type ObjectMeta, type Resource, typeMeta } from '@hostkeel/api';
import { messageOf } from '@hostkeel/host-model';
import type { Connection } from './connection.js';
import { ApiError, type FailureStatus, unless } from './errors.js';
import { Pods } from './pods.js';

const REQUEST_DEADLINE_MS = 30_000;
const ATTEMPTS = 3;
const PAGE_SIZE = 500;
/** Both are sent as PATCH, and told apart by the type of their body. */
const PATCH_TYPES: Partial<Record<string, string>> = {
  PATCH: 'application/merge-patch+json',
  APPLY: 'application/apply-patch+yaml',
};

/** In the metadata of a write, it stops the API server from tracking who owns each field, which is costly for long lists. */
export const UNTRACKED = { managedFields: [{}] };

export interface Query {
  namespace?: string;
  labelSelector?: string;
  fieldSelector?: string;
}

export type ObjectKey = Pick<ObjectMeta, 'name' | 'namespace'>;

export type WatchEvent<T> = { type: 'ADDED' | 'MODIFIED' | 'DELETED' | 'BOOKMARK'; object: T };

interface Page<T> {
  items: T[];
  metadata: { resourceVersion: string; continue?: string };
}

/** Raw JSON calls, so that no field is lost between a read and a write. */
export class KubeClient {
  constructor(readonly connection: Connection) {}

  get<T extends KubeObject>(resource: Resource<T>, key: string | ObjectKey): Promise<T | undefined> {
    return unless(
      [404],
      this.#call<T>('GET', pathOf(resource, typeof key === 'string' ? { name: key } : key)),
    );
  }

  async list<T extends KubeObject>(resource: Resource<T>, query: Query = {}): Promise<T[]> {
    const items: T[] = [];
    for await (const page of this.pages(resource, query)) items.push(...page.items);
    return items;
  }

  async *pages<T extends KubeObject>(resource: Resource<T>, query: Query): AsyncGenerator<Page<T>> {
    let next: string | undefined;
    do {
      const page = await this.#call<Page<T>>(
        'GET',
        listPath(resource, query, { limit: PAGE_SIZE, continue: next }),
      );
      yield page;
      next = page.metadata.continue;
    } while (next);
  }

  /** The version that a list would have now. */
  async presentVersion(resource: Resource): Promise<string> {
    return (await this.#call<Page<unknown>>('GET', listPath(resource, {}, { limit: 1 }))).metadata
      .resourceVersion;
  }

  /** As in "v1.34.1". */
  async serverVersion(): Promise<string> {
    return (await this.#call<{ gitVersion: string }>('GET', '/version')).gitVersion;
  }

  create<T extends KubeObject>(
    resource: Resource<T>,
    object: NoInfer<T>,
    { dryRun = false } = {},
  ): Promise<T> {
    const path = pathOf(resource, { namespace: object.metadata.namespace });
    return this.#call('POST', dryRun ? `${path}?dryRun=All` : path, { ...typeMeta(resource), ...object });
  }

  /** Fails with a conflict unless the object's resourceVersion is the current one. */
  replace<T extends KubeObject>(
    resource: Resource<T>,
    object: NoInfer<T>,
    subresource?: 'status',
  ): Promise<T> {
    return this.#call('PUT', pathOf(resource, object.metadata, subresource), {
      ...typeMeta(resource),
      ...object,
    });
  }

  /** A JSON merge patch: null removes a field, and a metadata.resourceVersion makes it conditional. */
  patch<T extends KubeObject>(
    resource: Resource<T>,
    key: ObjectKey,
    patch: object,
    subresource?: 'scale',
  ): Promise<T> {
    return this.#call('PATCH', pathOf(resource, key, subresource), patch);
  }

  /**
   * A server-side apply, never forced: changing another manager's field is a conflict. What `manager` applied
   * before and now omits is given up. A metadata.uid keeps it from creating the object.
   */
  apply<T extends KubeObject>(resource: Resource<T>, object: NoInfer<T>, manager: string): Promise<T> {
    const path = `${pathOf(resource, object.metadata)}?fieldManager=${encodeURIComponent(manager)}`;
    return this.#call('APPLY', path, { ...typeMeta(resource), ...object });
  }

  /** Deletes the object only as it was seen, if `metadata` has a uid or a resourceVersion. Gone is fine. */
  async delete(
    resource: Resource,
    { uid, resourceVersion, ...key }: ObjectMeta,
    gracePeriodSeconds?: number,
  ): Promise<void> {
    await unless(
      [404],
      this.#call('DELETE', pathOf(resource, key), {
        preconditions: { uid, resourceVersion },
        gracePeriodSeconds,
        // The default for every kind but a few: a Job would leave its pods running.
        propagationPolicy: 'Background',
      }),
    );
  }

  /** Evicts the pod with that uid. It asks once, because here a 429 is a budget's answer and may stand for hours. */
  async evict({ name, namespace, uid }: ObjectMeta, gracePeriodSeconds?: number): Promise<void> {
    const eviction = {
      apiVersion: 'policy/v1',
      kind: 'Eviction',
      metadata: { name, namespace },
      deleteOptions: { preconditions: { uid }, gracePeriodSeconds },
    };
    await this.#call('POST', pathOf(Pods, { name, namespace }, 'eviction'), eviction, 1);
  }

  /** A container's last lines, cut off after `limitBytes`. The API server fetches them from the pod's kubelet. */
  async podLog(
    key: ObjectKey,
    { container, tailLines, limitBytes }: { container: string; tailLines: number; limitBytes: number },
  ): Promise<string> {
    const query = new URLSearchParams({
      container,
      tailLines: String(tailLines),
      limitBytes: String(limitBytes),
    });
    const path = `${pathOf(Pods, key, 'log')}?${query.toString()}`;
    return text(await this.#open('GET', path, undefined, AbortSignal.timeout(REQUEST_DEADLINE_MS)));
  }

  /** Events after `resourceVersion`, until the server ends the watch a minute or two later. */
  async *watch<T extends KubeObject>(
    resource: Resource<T>,
    query: Query,
    resourceVersion: string,
    signal: AbortSignal,
  ): AsyncGenerator<WatchEvent<T>> {
    const timeoutSeconds = 60 + Math.floor(Math.random() * 60);
    const path = listPath(resource, query, {
      watch: true,
      allowWatchBookmarks: true,
      resourceVersion,
      timeoutSeconds,
    });
    const response = await this.#open('GET', path, undefined, signal);
    // A connection that died silently would otherwise be waited on for ever.
    response.setTimeout(timeoutSeconds * 1000 + 10_000, () =>
      response.destroy(new Error('the watch went silent')),
    );
    let partial = '';
    for await (const chunk of response.setEncoding('utf8') as AsyncIterable<string>) {
      const lines = chunk.split('\n');
      lines[0] = partial + (lines[0] ?? '');
      partial = lines.pop() ?? '';
      for (const line of lines) {
        const event = JSON.parse(line) as WatchEvent<T> | { type: 'ERROR'; object: FailureStatus };
        if (event.type === 'ERROR') throw new ApiError(event.object.code ?? 500, event.object);
        yield event;
      }
    }
  }

  async #call<T>(method: string, path: string, body?: object, attempts = ATTEMPTS): Promise<T> {
    const response = await this.#open(method, path, body, AbortSignal.timeout(REQUEST_DEADLINE_MS), attempts);
    return JSON.parse(await text(response)) as T;
  }

  async #open(
    method: string,
    path: string,
    body: object | undefined,
    signal: AbortSignal,
    attempts = ATTEMPTS,
  ): Promise<IncomingMessage> {
    const headers = {
      accept: 'application/json',
      'user-agent': 'hostkeel',
      ...(body && { 'content-type': PATCH_TYPES[method] ?? 'application/json' }),
    };
    const request = {
      method: method in PATCH_TYPES ? 'PATCH' : method,
      path,
      headers,
      body: body && JSON.stringify(body),
      signal,
      lasting: /[?&]watch=true/.test(path),
    };
    for (let attempt = 1; ; attempt++) {
      let response: IncomingMessage;
      try {
        response = await this.connection.send(request);
      } catch (error) {
        // The server may close a kept-alive connection just as it is reused. Only a read is safe to repeat.
        if (method === 'GET' && attempt < attempts && (error as NodeJS.ErrnoException).code === 'ECONNRESET')
          continue;
        throw new Error(`cannot reach the API server at ${this.connection.server}: ${causeOf(error)}`, {
          cause: error,
        });
      }
      const { statusCode = 500 } = response;
      if (statusCode < 300) return response;
      const failure = new ApiError(statusCode, parseStatus(await text(response)));
      const retryAfter = Number(response.headers['retry-after']);
      if (statusCode !== 429 || !(retryAfter <= 5) || attempt === attempts) throw failure;
      await delay(retryAfter * 1000);
    }
  }
}

function causeOf(error: unknown): string {
  const { name, code } = error as NodeJS.ErrnoException;
  return name === 'AbortError' ? 'no answer in time' : messageOf(error) || String(code);
}

function parseStatus(body: string): FailureStatus {
  try {
    return JSON.parse(body) as FailureStatus;
  } catch {
    return {};
  }
}

function pathOf(
  { group, version, plural }: Resource,
  { name, namespace }: Partial<ObjectKey>,
  subresource?: string,
): string {
  const segments = [
    ...(group ? ['apis', group] : ['api']),
    version,
    ...(namespace ? ['namespaces', namespace] : []),
    plural,
    name,
    subresource,
  ];
  return segments.map((segment) => (segment ? `/${encodeURIComponent(segment)}` : '')).join('');
}

function listPath(
  resource: Resource,
  { namespace, ...selectors }: Query,
  extra: Record<string, string | number | boolean | undefined>,
): string {
  const parameters = new URLSearchParams();
  for (const [name, value] of Object.entries<(typeof extra)[string]>({ ...selectors, ...extra })) {
    if (value) parameters.set(name, String(value));
  }
  return `${pathOf(resource, { namespace })}?${parameters.toString()}`;
}
