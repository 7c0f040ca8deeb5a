import { Allowances } from './allowance.js';
import { Exhausted } from './call-limits.js';
import { RpcError } from './rpc-error.js';

/** Only a token that turns out not to be valid counts against the rate. */
const CONNECTION_LIMIT = { atOnce: 10, perSecond: 1, burst: 10 };
const REVIEWS_AT_ONCE = 64;
/** A token that is not valid keeps its place this much longer, which caps the rate of such reviews. */
const PENALTY_MS = 500;
const MAX_WAITING = 20_000;

/**
 * Rations the reviews of tokens that have not been seen before. Their sender is unknown, and an address may
 * be a proxy's, so each connection has its own allowance and then waits its turn.
 */
export class ReviewQueue {
  readonly #connections = new Allowances(CONNECTION_LIMIT);
  readonly #waiting = new Set<() => void>();
  #running = 0;

  /** Throws at once if there is no room. `review` rejects with an RpcError for a token that may not call. */
  run<T>(connection: string, review: () => Promise<T>): Promise<T> {
    if (this.#waiting.size >= MAX_WAITING) throw new Exhausted('tokens', 'too many tokens await review');
    if (this.#connections.enter(connection)) {
      throw new Exhausted('tokens', 'this connection has sent too many tokens that are new or not valid');
    }
    return this.#inTurn(connection, review);
  }

  async #inTurn<T>(connection: string, review: () => Promise<T>): Promise<T> {
    if (this.#running < REVIEWS_AT_ONCE) this.#running++;
    else await new Promise<void>((resolve) => this.#waiting.add(resolve));
    let invalid = false;
    try {
      return await review();
    } catch (error) {
      invalid = error instanceof RpcError;
      throw error;
    } finally {
      this.#connections.leave(connection, invalid ? 0 : 1);
      if (invalid) setTimeout(this.#passOn, PENALTY_MS).unref();
      else this.#passOn();
    }
  }

  readonly #passOn = (): void => {
    const [next] = this.#waiting;
    if (next) {
      this.#waiting.delete(next);
      next();
    } else this.#running--;
  };
}
