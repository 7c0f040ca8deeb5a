const QUIET_MS = 80;
const LONGEST_WAIT_MS = 2000;

/** Waits out a burst of changes, so that one `kubectl apply` of many configs gives one rendered config. */
export class Bursts {
  readonly #open = new Map<string, { first: number; last: number }>();

  note(key: string, now: number): void {
    const burst = this.#open.get(key);
    const continues = burst && now - burst.last < QUIET_MS;
    this.#open.set(key, { first: continues ? burst.first : now, last: now });
  }

  /** A burst that never ends holds nothing up for more than two seconds. */
  remainingMs(key: string, now: number): number {
    const burst = this.#open.get(key);
    const remaining = burst ? Math.min(burst.last + QUIET_MS, burst.first + LONGEST_WAIT_MS) - now : 0;
    if (remaining <= 0) this.#open.delete(key);
    return Math.max(0, remaining);
  }
}
