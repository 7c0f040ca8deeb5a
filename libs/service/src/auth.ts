import { createHash } from 'node:crypto';
import type { TokenReview } from '@hostkeel/api';
import { status } from '@grpc/grpc-js';
import { ReviewQueue } from './review-queue.js';
import { RpcError } from './rpc-error.js';

export const TOKEN_AUDIENCE = 'hostkeel';
const NODE_NAME_CLAIM = 'authentication.kubernetes.io/node-name';
/** How long a revoked token may still be accepted. */
const REVIEW_LIFETIME_MS = 60_000;
/** Tokens rotate, so the longest unreviewed are forgotten beyond this many. */
const MAX_KNOWN_TOKENS = 20_000;

type Review = TokenReview['status'];

/** Names the caller that a reviewed token speaks for. Throws for one that may not call. */
export type CallerRule = (review: Review) => string;

/** Admits these service accounts of the namespace `hostkeel`. The caller is the account's user name. */
export function serviceAccounts(...names: string[]): CallerRule {
  const users = names.map((name) => `system:serviceaccount:hostkeel:${name}`);
  return (review = {}) => {
    // An authenticator that ignores audiences answers without them, so their presence is checked too.
    if (!review.authenticated || !review.audiences?.includes(TOKEN_AUDIENCE)) {
      throw new RpcError(
        status.UNAUTHENTICATED,
        `the token is not valid for the audience "${TOKEN_AUDIENCE}"`,
      );
    }
    const user = review.user?.username ?? '';
    if (!users.includes(user)) {
      throw new RpcError(status.PERMISSION_DENIED, `only ${users.join(' or ')} may call this`);
    }
    return user;
  };
}

/** Admits node agents. The caller is the agent's node. */
export function nodeOfReview(review: Review = {}): string {
  serviceAccounts('node-agent')(review);
  const [node] = review.user?.extra?.[NODE_NAME_CLAIM] ?? [];
  if (!node) {
    throw new RpcError(
      status.PERMISSION_DENIED,
      'the token names no node; use one that is bound to a pod or a node',
    );
  }
  return node;
}

/** `connection` names where the call came from, and is asked only about a token that is new. */
export type Authenticate = (token: string, connection?: () => string) => Promise<string>;

/** Turns a token into its caller's name, asking the API server about each token once a minute. */
export function authenticator(
  review: (token: string) => Promise<Review>,
  callerOf: CallerRule,
): Authenticate {
  const known = new Map<string, { caller: string; untilMs: number }>();
  const pending = new Map<string, Promise<string>>();
  const strangers = new ReviewQueue();

  async function ask(token: string, key: string): Promise<string> {
    const answer = await review(token);
    known.delete(key);
    const caller = callerOf(answer);
    known.set(key, { caller, untilMs: performance.now() + REVIEW_LIFETIME_MS });
    if (known.size > MAX_KNOWN_TOKENS) known.delete(known.keys().next().value ?? '');
    return caller;
  }

  return async (token, connection) => {
    const key = createHash('sha256').update(token).digest('base64');
    const last = known.get(key);
    if (last && performance.now() < last.untilMs) return last.caller;
    let answer = pending.get(key);
    if (!answer) {
      // A token that was valid the last time does not queue, so no flood delays an agent that is at work.
      const asked = last ? ask(token, key) : strangers.run(connection?.() ?? '', () => ask(token, key));
      answer = asked.finally(() => pending.delete(key));
      pending.set(key, answer);
    }
    return answer;
  };
}
