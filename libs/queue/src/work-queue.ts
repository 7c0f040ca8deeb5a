import { randomUUID } from 'node:crypto';
import { setImmediate as nextTurn, setTimeout as delay } from 'node:timers/promises';
import { type Job, Queue, Worker } from 'bullmq';
import type { RedisLink } from './redis-link.js';

const BATCH_SIZE = 500;
const RETRY_ADD_MS = 1000;
const CLOSE_LIMIT_MS = 5000;
const DEPTH_LIMIT_MS = 500;
/** Redis wakes a worker up to 100 ms late, which matters only for a wait as short as this. */
const SHORT_WAIT_MS = 1000;
const DISPOSABLE = { removeOnComplete: true, removeOnFail: true };

interface Data {
  key: string;
}

export interface WorkQueueOptions {
  name: string;
  concurrency: number;
  /** After sending keys, it gathers the next ones for this long. */
  pauseMs?: () => number;
  /** Resolves with the milliseconds after which to run the key again, if it should be. It must not throw. */
  work: (key: string, waitedMs: number) => Promise<number | undefined>;
}

/**
 * A queue of keys that all replicas share. Adds of one key collapse, and an add during its run gives one
 * more run. A key runs on one worker at a time except after a stall or a flush, so work must be idempotent.
 */
export class WorkQueue {
  readonly #queue: Queue<Data>;
  readonly #worker: Worker<Data>;
  /** Keys wait here while Redis is away, so that memory is bounded by the number of keys. */
  readonly #unsent = new Set<string>();
  readonly #timers = new Map<string, NodeJS.Timeout>();
  /** The jobs of timers that have rung here. Each goes once its key has been sent. */
  readonly #standIns = new Map<string, Promise<Job>>();
  #sending = false;
  #closed = false;

  constructor(
    private readonly redis: RedisLink,
    private readonly options: WorkQueueOptions,
  ) {
    const shared = { connection: redis.client, prefix: redis.prefix };
    this.#queue = new Queue<Data>(options.name, { ...shared, streams: { events: { maxLen: 100 } } });
    this.#worker = new Worker<Data>(options.name, (job) => this.#run(job), {
      ...shared,
      concurrency: options.concurrency,
      // Another replica takes over about ten seconds after one dies, however often that happens.
      lockDuration: 10_000,
      stalledInterval: 5000,
      maxStalledCount: 1000,
    });
    this.#queue.on('error', (error) => redis.report(error));
    this.#worker.on('error', (error) => redis.report(error));
  }

  add(key: string): void {
    this.#unsent.add(key);
    if (!this.#sending) void this.#send();
  }

  /** How many keys wait. Undefined if Redis does not say at once, so that a scrape never hangs on it. */
  async depth(): Promise<number | undefined> {
    if (!this.redis.connected) return undefined;
    const asked = this.#queue.getWaitingCount().catch(() => undefined);
    return Promise.race([asked, delay(DEPTH_LIMIT_MS, undefined, { ref: false })]);
  }

  /** Lets running work finish, unless Redis is away. Whatever is left is added again at the next start. */
  async close(): Promise<void> {
    this.#closed = true;
    const closing = Promise.allSettled([this.#worker.close(!this.redis.connected), this.#queue.close()]);
    await Promise.race([closing, delay(CLOSE_LIMIT_MS, undefined, { ref: false })]);
  }

  async #send(): Promise<void> {
    this.#sending = true;
    await nextTurn();
    while (this.#unsent.size > 0 && !this.#closed) {
      const keys = [...this.#unsent].slice(0, BATCH_SIZE);
      const standIns = keys.flatMap((key) => this.#standIns.get(key) ?? []);
      for (const key of keys) {
        this.#unsent.delete(key);
        this.#standIns.delete(key);
      }
      try {
        await this.#queue.addBulk(
          keys.map((key) => ({
            name: 'work',
            data: { key },
            opts: { ...DISPOSABLE, deduplication: { id: `work/${key}`, keepLastIfActive: true } },
          })),
        );
        // If one cannot be removed, its key only runs once more.
        for (const stored of standIns) stored.then((job) => job.remove()).catch(() => undefined);
      } catch (error) {
        this.redis.report(error);
        for (const key of keys) this.#unsent.add(key);
        await delay(RETRY_ADD_MS);
      }
      const pauseMs = this.options.pauseMs?.() ?? 0;
      if (pauseMs > 0) await delay(pauseMs);
    }
    this.#sending = false;
  }

  async #run({ name, data: { key }, timestamp }: Job<Data>): Promise<void> {
    if (name === 'timer') {
      this.add(key);
      return;
    }
    // The replica that added the key may have a clock that is ahead.
    const againMs = await this.options.work(key, Math.max(0, Date.now() - timestamp));
    if (againMs !== undefined) await this.#addLater(key, Math.max(1, Math.ceil(againMs)));
  }

  /** This process keeps a short time itself, and the job stands in for it only if it ends or freezes. */
  async #addLater(key: string, waitMs: number): Promise<void> {
    const short = waitMs <= SHORT_WAIT_MS;
    // A timer is a job of its own: delaying the key's job would also delay any event that arrives meanwhile.
    const stored = this.#queue.add(
      'timer',
      { key },
      {
        ...DISPOSABLE,
        // Numbers start again after a flush, and an old one would then remove another key's job.
        jobId: randomUUID(),
        delay: short ? waitMs + SHORT_WAIT_MS : waitMs,
        deduplication: { id: `timer/${key}`, replace: true },
      },
    );
    const ring = (): void => {
      this.#timers.delete(key);
      this.#standIns.set(key, stored);
      this.add(key);
    };
    clearTimeout(this.#timers.get(key));
    this.#timers.delete(key);
    if (short) this.#timers.set(key, setTimeout(ring, waitMs).unref());
    await stored;
  }
}
