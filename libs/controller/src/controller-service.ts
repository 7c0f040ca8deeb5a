import type { KubeObject, Resource } from '@hostkeel/api';
import { messageOf } from '@hostkeel/host-model';
import { type Cached, Connection, EventRecorder, KubeClient, type Query, WatchCache } from '@hostkeel/kube';
import { RedisLink } from '@hostkeel/queue';
import {
  existingPath,
  gauge,
  type Logger,
  type ServiceContext,
  serviceSettings,
  untilAnswered,
} from '@hostkeel/service';
import * as z from 'zod';
import { checkMayRun } from './beside-openshift.js';
import { ControllerMetrics } from './controller-metrics.js';
import { type Controller, runController } from './controller.js';
import { redisAddress, redisAuthority } from './redis-settings.js';

export const controllerSettings = serviceSettings.extend({
  redisUrl: z
    .url({ protocol: /^rediss?$/, error: 'expected a redis:// or rediss:// URL' })
    .describe('Where Redis is, such as redis://:PASSWORD@redis:6379.'),
  redisHost: z
    .string()
    .optional()
    .describe("An IP address to use in place of the URL's host, so that no DNS is needed."),
  redisCaFile: existingPath
    .optional()
    .describe("With rediss://, the PEM certificate that signed Redis's, if no public authority did."),
});

/** What a service that runs once per cluster is made of: watch caches and controllers. */
export class ControllerService {
  readonly kube = new KubeClient(new Connection());
  readonly log: Logger;
  readonly events: EventRecorder;
  readonly redis: RedisLink;
  readonly #caches: Pick<WatchCache<KubeObject, unknown>, 'run' | 'listed' | 'current'>[] = [];

  constructor(private readonly context: ServiceContext<z.output<typeof controllerSettings>>) {
    const { name, settings, log, metrics, readyWhen, onStop } = context;
    this.log = log;
    this.events = new EventRecorder(this.kube, name, (error) =>
      log.warn({ cause: messageOf(error) }, 'cannot record an event'),
    );
    const redis = new RedisLink(redisAddress(settings), `hostkeel:${name}`, log, redisAuthority(settings));
    onStop(() => redis.close());
    // Agents' reports bypass Redis. Once it has answered, losing it must not take this replica from them.
    let reached = false;
    redis.onPossibleLoss(() => (reached = true));
    readyWhen(() => (reached ? undefined : 'waiting for Redis'));
    gauge(metrics, 'hostkeel_dependency_up', 'Whether this replica can use it.', ['dependency'], () => [
      [{ dependency: 'redis' }, redis.connected],
      [{ dependency: 'apiserver' }, this.#caches.every((cache) => cache.current)],
    ]);
    this.redis = redis;
  }

  /** Declares a cache. It is filled by `start`. */
  watch<T extends KubeObject, V>(
    resource: Resource<T>,
    trim: (object: T) => V,
    query: Query = {},
  ): Cached<V> {
    const onError = (error: unknown): void =>
      this.log.warn({ resource: resource.plural, cause: messageOf(error) }, 'cannot watch; retrying');
    const cache = new WatchCache(this.kube, resource, { ...query, trim, onError });
    this.#caches.push(cache);
    this.context.readyWhen(() =>
      cache.current ? undefined : `waiting for the API server to list ${resource.plural}`,
    );
    return cache;
  }

  /** Waits for the caches, since an empty one would read as "everything is deleted", then starts the rest. */
  async start(controllers: readonly Controller[]): Promise<void> {
    const { name, metrics, signal, onStop } = this.context;
    await untilAnswered(this.context, 'that it may run here', () => checkMayRun(name, this.kube));
    for (const cache of this.#caches) void cache.run(signal);
    await Promise.all(this.#caches.map((cache) => cache.listed(signal)));
    const measures = new ControllerMetrics(metrics);
    const stops = controllers.map((controller) => runController(controller, this.redis, this.log, measures));
    onStop(() => Promise.all(stops.map((stop) => stop())));
  }
}

/** The trim for objects that are kept whole. A replace without managedFields leaves them as they are. */
export function whole<T extends KubeObject>(object: T): T {
  return { ...object, metadata: { ...object.metadata, managedFields: undefined } };
}
