import { backoffMs, messageOf } from '@hostkeel/host-model';
import { type Cached, isConflict } from '@hostkeel/kube';
import { type RedisLink, WorkQueue } from '@hostkeel/queue';
import type { Logger } from '@hostkeel/service';
import type { ControllerMetrics } from './controller-metrics.js';
import { sameJson } from './same-json.js';

const RESYNC_MS = 60_000;
const MAX_BACKOFF_MS = 30_000;
const ROUTINE_FAILURES = 5;

/** Thrown by a reconcile that finds its cache behind the API server. The key is tried again, on any replica. */
export class Outdated extends Error {
  constructor(what: string) {
    super(`this replica's cache of ${what} is behind the API server`);
  }
}

/** Connects a source of changes to a controller's queue. */
export type Trigger = (add: (key: string) => void) => void;

export interface Controller {
  /** Names its queue. */
  name: string;
  concurrency?: number;
  triggers: Trigger[];
  /** For costly runs: after a replica has added keys, it gathers the next ones for this long. */
  pauseMs?: () => number;
  /** Every key, for the pass made at start, after Redis loses work, and once a minute. */
  keys: () => Iterable<string>;
  /** For a controller with many keys: the pass of each minute leaves out those for which this is false. */
  needsWork?: (key: string) => boolean;
  /**
   * Reads the present state and moves it towards the wanted one. It may run twice, or late. A throw is
   * retried with backoff; `recheckMs` asks for another run without an event.
   */
  reconcile: (key: string) => Promise<{ recheckMs: number } | undefined>;
}

/** Adds the keys of an object as it was and as it is. With `relevant`, only when what it picks has changed. */
export function on<V>(
  cache: Cached<V>,
  keysOf: (object: V) => Iterable<string>,
  relevant?: (object: V) => unknown,
): Trigger {
  return (add) =>
    cache.subscribe((next, previous) => {
      if (relevant && next && previous && sameJson(relevant(next), relevant(previous))) return;
      const keys = [previous, next].flatMap((object) => (object ? [...keysOf(object)] : []));
      for (const key of new Set(keys)) add(key);
    });
}

/** Starts a controller whose caches have been listed. Returns the function that stops it. */
export function runController(
  controller: Controller,
  redis: RedisLink,
  log: Logger,
  metrics?: ControllerMetrics,
): () => Promise<void> {
  const { name, concurrency = 4, triggers, pauseMs, keys, needsWork = () => true, reconcile } = controller;
  const failures = new Map<string, number>();

  async function work(key: string, waitedMs: number): Promise<number | undefined> {
    const end = metrics?.begin(name, waitedMs);
    try {
      const result = await reconcile(key);
      failures.delete(key);
      end?.('success');
      return result?.recheckMs;
    } catch (error) {
      const count = failures.get(key) ?? 0;
      failures.set(key, count + 1);
      // Losing a race is how replicas take turns, and no fault unless it keeps happening.
      const routine = (isConflict(error) || error instanceof Outdated) && count < ROUTINE_FAILURES;
      end?.(routine ? 'conflict' : 'error');
      log[routine ? 'debug' : 'warn']({ controller: name, key, cause: messageOf(error) }, 'will retry');
      return backoffMs(count, MAX_BACKOFF_MS, Math.random());
    }
  }

  const queue = new WorkQueue(redis, { name, concurrency, pauseMs, work });
  metrics?.add(name, queue);
  const addAll = (): void => {
    for (const key of keys()) queue.add(key);
  };
  for (const trigger of triggers) trigger((key) => queue.add(key));
  redis.onPossibleLoss(addAll);
  const resync = setInterval(() => {
    for (const key of keys()) if (needsWork(key)) queue.add(key);
  }, RESYNC_MS);
  addAll();
  return () => {
    clearInterval(resync);
    return queue.close();
  };
}
