import { EventEmitter, once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { isOlderVersion, type KubeObject, type Resource } from '@hostkeel/api';
import { backoffMs } from '@hostkeel/host-model';
import type { KubeClient, Query } from './client.js';
import { hasCode } from './errors.js';

const CATCH_UP_LIMIT_MS = 2000;
const SOUND_WATCH_MS = 10_000;

/** `next` is absent for a deletion, `previous` for an addition. */
export type ChangeListener<V> = (next: V | undefined, previous: V | undefined) => void;

/** What readers of a cache see. */
export interface Cached<V> {
  /** The resourceVersion that the cache has reached. */
  readonly version: string;
  readonly size: number;
  /** By name, or by `namespace/name`. */
  get(key: string): V | undefined;
  list(): V[];
  subscribe(listener: ChangeListener<V>): void;
  /** Waits, briefly, until the cache shows a write, so that the next decision does not repeat it. */
  catchUp(written: KubeObject): Promise<void>;
}

export interface WatchOptions<T, V> extends Query {
  /** Reduces each object to what is worth keeping in memory. */
  trim: (object: T) => V;
  onError: (error: unknown) => void;
}

/** Lists, then watches, and starts again by itself whatever goes wrong. */
export class WatchCache<T extends KubeObject, V> implements Cached<V> {
  version = '';
  /** False before the first list, and while the API server cannot be reached. */
  current = false;
  #entries = new Map<string, { version?: string; value: V }>();
  readonly #listeners: ChangeListener<V>[] = [];
  readonly #progress = new EventEmitter().setMaxListeners(0);

  constructor(
    private readonly client: KubeClient,
    readonly resource: Resource<T>,
    private readonly options: WatchOptions<T, V>,
  ) {}

  get size(): number {
    return this.#entries.size;
  }

  get(key: string): V | undefined {
    return this.#entries.get(key)?.value;
  }

  list(): V[] {
    return Array.from(this.#entries.values(), ({ value }) => value);
  }

  subscribe(listener: ChangeListener<V>): void {
    this.#listeners.push(listener);
  }

  /** Resolves once the first list is in. */
  async listed(signal: AbortSignal): Promise<void> {
    while (!this.version) await once(this.#progress, 'progress', { signal });
  }

  async catchUp({ metadata }: KubeObject): Promise<void> {
    const signal = AbortSignal.timeout(CATCH_UP_LIMIT_MS);
    while (isOlderVersion(this.version, metadata.resourceVersion) && !signal.aborted) {
      await once(this.#progress, 'progress', { signal }).catch(() => undefined);
    }
  }

  /** Runs until `signal` aborts. */
  async run(signal: AbortSignal): Promise<void> {
    const { trim, onError, ...query } = this.options;
    const stopped = (): boolean => signal.aborted;
    let shortRuns = 0;
    let expired = true;
    while (!stopped()) {
      const started = performance.now();
      try {
        if (expired) await this.#relist(query);
        expired = false;
        for await (const { type, object } of this.client.watch(this.resource, query, this.version, signal)) {
          this.version = object.metadata.resourceVersion ?? this.version;
          if (type !== 'BOOKMARK') this.#store(object, type === 'DELETED');
          this.#progress.emit('progress');
        }
      } catch (error) {
        if (stopped()) return;
        // After any failure only a fresh list shows that the server is back, and what was missed.
        expired = true;
        if (!hasCode(error, 410)) {
          this.current = false;
          onError(error);
        }
      }
      // A watch that a proxy closes at once is no better than one that fails.
      if (performance.now() - started > SOUND_WATCH_MS) shortRuns = 0;
      else
        await delay(backoffMs(shortRuns++, 5000, Math.random()), undefined, { signal }).catch(
          () => undefined,
        );
    }
  }

  async #relist(query: Query): Promise<void> {
    const before = this.#entries;
    const after: typeof before = new Map();
    let version = '';
    for await (const page of this.client.pages(this.resource, query)) {
      version = page.metadata.resourceVersion;
      for (const object of page.items) {
        const known = before.get(keyOf(object));
        const unchanged = known && known.version === object.metadata.resourceVersion;
        after.set(keyOf(object), unchanged ? known : this.#entry(object));
      }
    }
    this.#entries = after;
    this.version = version;
    this.current = true;
    for (const key of new Set([...before.keys(), ...after.keys()])) {
      if (before.get(key) !== after.get(key)) this.#notify(after.get(key)?.value, before.get(key)?.value);
    }
    this.#progress.emit('progress');
  }

  #store(object: T, deleted: boolean): void {
    const key = keyOf(object);
    const previous = this.get(key);
    if (deleted) this.#entries.delete(key);
    else this.#entries.set(key, this.#entry(object));
    this.#notify(this.get(key), previous);
  }

  #entry(object: T): { version?: string; value: V } {
    return { version: object.metadata.resourceVersion, value: this.options.trim(object) };
  }

  #notify(next: V | undefined, previous: V | undefined): void {
    for (const listener of this.#listeners) {
      try {
        listener(next, previous);
      } catch (error) {
        this.options.onError(error);
      }
    }
  }
}

function keyOf({ metadata: { namespace, name } }: KubeObject): string {
  return namespace ? `${namespace}/${name}` : name;
}
