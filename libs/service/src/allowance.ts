export interface Limit {
  atOnce: number;
  perSecond: number;
  burst: number;
}

/** What one caller has in hand: `spent` is as of `atMs`, and wears off at the limit's rate. */
export interface Usage {
  open: number;
  spent: number;
  atMs: number;
}

export type Excess = 'concurrency' | 'rate';

function spentAt({ spent, atMs }: Usage, { perSecond }: Limit, nowMs: number): number {
  return Math.max(0, spent - ((nowMs - atMs) * perSecond) / 1000);
}

/** The usage with one more call, or why there is no room. A refusal costs nothing, so waiting always helps. */
export function admit(usage: Usage | undefined, limit: Limit, cost: number, nowMs: number): Usage | Excess {
  const open = (usage?.open ?? 0) + 1;
  const spent = (usage ? spentAt(usage, limit, nowMs) : 0) + cost;
  if (open > limit.atOnce) return 'concurrency';
  return spent > limit.burst ? 'rate' : { open, spent, atMs: nowMs };
}

const MIN_SWEEP_SIZE = 1024;

/** One limit for each of many callers. It has no timer, and forgets those who are at rest as others come. */
export class Allowances {
  readonly #usage = new Map<string, Usage>();
  #sweepAt = MIN_SWEEP_SIZE;

  constructor(private readonly limit: Limit) {}

  get size(): number {
    return this.#usage.size;
  }

  /** Unless it names an excess, `leave` must follow. */
  enter(caller: string, cost = 1, nowMs = performance.now()): Excess | undefined {
    if (this.#usage.size >= this.#sweepAt) this.#sweep(nowMs);
    const next = admit(this.#usage.get(caller), this.limit, cost, nowMs);
    if (typeof next === 'string') return next;
    this.#usage.set(caller, next);
    return undefined;
  }

  leave(caller: string, refund = 0): void {
    const usage = this.#usage.get(caller);
    if (!usage) return;
    usage.open--;
    usage.spent -= refund;
  }

  #sweep(nowMs: number): void {
    for (const [caller, usage] of this.#usage) {
      if (usage.open === 0 && spentAt(usage, this.limit, nowMs) === 0) this.#usage.delete(caller);
    }
    this.#sweepAt = Math.max(MIN_SWEEP_SIZE, 2 * this.#usage.size);
  }
}
