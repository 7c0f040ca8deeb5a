import { status } from '@grpc/grpc-js';
import { admit, Allowances } from './allowance.js';
import { authenticator } from './auth.js';
import { AGENT_LIMIT, BYTES_PER_CALL, CallLimits } from './call-limits.js';
import { RpcError } from './rpc-error.js';

const LIMIT = { atOnce: 2, perSecond: 10, burst: 5 };
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

it.each([
  [undefined, 0, { open: 1, spent: 1, atMs: 0 }],
  [{ open: 2, spent: 0, atMs: 0 }, 9000, 'concurrency'],
  [{ open: 0, spent: 5, atMs: 0 }, 99, 'rate'],
  [{ open: 0, spent: 5, atMs: 0 }, 100, { open: 1, spent: 5, atMs: 100 }],
  [{ open: 0, spent: 5, atMs: 0 }, 9000, { open: 1, spent: 1, atMs: 9000 }],
])('judges %j at %d ms', (usage, now, verdict) => expect(admit(usage, LIMIT, 1, now)).toEqual(verdict));

it('forgets callers at rest, and no other', () => {
  const allowances = new Allowances(LIMIT);
  times(2, () => allowances.enter('busy', 1, 0));
  for (let now = 0; now < 20_000; now++) {
    allowances.enter(String(now), 1, now);
    allowances.leave(String(now));
  }
  expect(allowances.size).toBeLessThanOrEqual(1024);
  expect(allowances.enter('busy', 1, 20_000)).toBe('concurrency');
});

describe("a node's calls", () => {
  it('are never refused at five updates a second', () => {
    const limits = new CallLimits();
    for (let update = 0; update < 1000; update++) {
      expect(() => times(9, () => limits.enter('a', 'Report', 0)())).not.toThrow();
      jest.advanceTimersByTime(200);
    }
  });

  it('count by size, and use up nothing of another node or method', () => {
    const limits = new CallLimits();
    limits.enter('a', 'Report', (AGENT_LIMIT.burst - 1) * BYTES_PER_CALL)();
    expect(() => limits.enter('a', 'Report', 0)).toThrow('node a calls Report too often');
    limits.enter('b', 'Report', 0);
    limits.enter('a', 'GetConfig', 0);
  });

  it('end its oldest streams, and are refused while too many of those linger', () => {
    const limits = new CallLimits();
    const streams = times(AGENT_LIMIT.atOnce, () => new AbortController());
    const [leave] = streams.map((stream) => limits.enter('a', 'GetConfig', 0, stream));
    expect(streams.filter(({ signal }) => !signal.aborted)).toEqual(streams.slice(-4));
    expect(() => limits.enter('a', 'GetConfig', 0)).toThrow('too many times at once');
    leave();
    limits.enter('a', 'GetConfig', 0);
  });
});

describe('reviews of tokens', () => {
  function reviewer() {
    const review = jest.fn(async (token) => ({ authenticated: token.startsWith('good') }));
    const authenticate = authenticator(review, ({ authenticated }) => {
      if (!authenticated) throw new RpcError(status.UNAUTHENTICATED, 'no');
      return 'node';
    });
    return { review, call: (token, peer) => authenticate(token, () => peer).catch(({ code }) => code) };
  }

  it('are shared by first calls with one token', async () => {
    const { review, call } = reviewer();
    expect(new Set(await Promise.all(times(100, () => call('good', 'a'))))).toEqual(new Set(['node']));
    expect(review).toHaveBeenCalledTimes(1);
  });

  it('stop for a connection whose tokens are not valid, and for no other', async () => {
    const { review, call } = reviewer();
    for (let index = 0; index < 100; index++) await call(`bad${index}`, 'a');
    expect(review).toHaveBeenCalledTimes(10);
    expect(await call('bad', 'a')).toBe(status.RESOURCE_EXHAUSTED);
    for (let index = 0; index < 100; index++) expect(await call(`good${index}`, 'b')).toBe('node');
  });

  it('are paced under a flood from many connections, which a known token passes and a new one outlasts', async () => {
    const { review, call } = reviewer();
    await call('good-known', 'a');
    jest.advanceTimersByTime(60_000);
    times(1000, (index) => call(`bad${index}`, `flood${index}`));
    const newcomer = call('good-new', 'b');
    expect(await call('good-known', 'c')).toBe('node');
    await jest.advanceTimersByTimeAsync(999);
    expect(review).toHaveBeenCalledTimes(2 + 128);
    await jest.advanceTimersByTimeAsync(8000);
    expect(await newcomer).toBe('node');
  });

  it('take 5,000 agents that start together without a pause', async () => {
    const { call } = reviewer();
    const callers = await Promise.all(times(5000, (index) => call(`good${index}`, String(index))));
    expect(new Set(callers)).toEqual(new Set(['node']));
  });
});
