import { status } from '@grpc/grpc-js';
import { Allowances, type Limit } from './allowance.js';
import { RpcError } from './rpc-error.js';

/** For each node and method. An update takes fewer than ten reports, and an agent makes two at once. */
export const AGENT_LIMIT: Limit = { atOnce: 16, perSecond: 50, burst: 200 };
/** A request counts as one more call for each of these. */
export const BYTES_PER_CALL = 64 * 1024;
const LIVE_STREAMS = 4;
/** What nodes call. Other methods are for Hostkeel's own services. */
const AGENT_METHODS = ['WatchAssignment', 'Report', 'AnswerPreview', 'GetConfig'];

export class Exhausted extends RpcError {
  constructor(
    readonly limit: 'concurrency' | 'rate' | 'replaced' | 'tokens',
    cause: string,
  ) {
    super(status.RESOURCE_EXHAUSTED, `${cause}; try again later`);
  }
}

/** Keeps each node to its share of a replica. */
export class CallLimits {
  readonly #allowances = new Allowances(AGENT_LIMIT);
  readonly #streams = new Map<string, Set<AbortController>>();

  /**
   * Returns what to call when the call has ended, or throws. A new stream ends its node's oldest, since an
   * agent that lost power has left streams that look alive, and must not wait for those.
   */
  enter(caller: string, method: string, bytes: number, stream?: AbortController): () => void {
    if (!AGENT_METHODS.includes(method)) return () => undefined;
    const key = `${method} ${caller}`;
    const excess = this.#allowances.enter(key, 1 + Math.floor(bytes / BYTES_PER_CALL));
    if (excess) {
      const how = excess === 'rate' ? 'too often' : 'too many times at once';
      throw new Exhausted(excess, `node ${caller} calls ${method} ${how}`);
    }
    if (stream) this.#add(key, stream);
    return () => {
      this.#allowances.leave(key);
      const live = this.#streams.get(key);
      if (stream && live?.delete(stream) && live.size === 0) this.#streams.delete(key);
    };
  }

  #add(key: string, stream: AbortController): void {
    const live = (this.#streams.get(key) ?? new Set()).add(stream);
    this.#streams.set(key, live);
    for (const oldest of live) {
      if (live.size <= LIVE_STREAMS) return;
      live.delete(oldest);
      oldest.abort(new Exhausted('replaced', 'the same node has opened newer streams'));
    }
  }
}
