import timers from 'node:timers/promises';
import { AssignmentFeed } from './assignment-feed.js';
import { Bell } from './bell.js';

const AGENTS = 1000;
const log = { info: () => undefined, warn: () => undefined };

afterEach(() => jest.restoreAllMocks());

/** How long one agent waits after each of these streams. */
async function waitsAfter(streams) {
  const stop = new AbortController();
  const waits = [];
  jest.spyOn(timers, 'setTimeout').mockImplementation(async (ms) => {
    if (waits.push(ms) === streams.length) stop.abort();
  });
  await new AssignmentFeed({ assignments: () => streams[waits.length]() }, new Bell(), log).run(stop.signal);
  return waits;
}

async function fleetAfter(streams) {
  const fleet = [];
  while (fleet.length < AGENTS) fleet.push(await waitsAfter(streams));
  return fleet;
}

async function* ended() {
  yield { pool: 'worker' };
}

async function* cut() {
  yield* ended();
  throw new Error('connection reset');
}

function refused() {
  throw new Error('connection refused');
}

it.each([
  ['ends normally', ended],
  ['is cut', cut],
])('spreads the return of agents whose stream %s', async (_, stream) => {
  const waits = (await fleetAfter([stream])).flat();
  const busiestTenth = Math.max(
    ...waits.map((from) => waits.filter((ms) => ms >= from && ms < from + 100).length),
  );
  expect(busiestTenth).toBeLessThan(AGENTS / 8);
  expect(Math.min(...waits)).toBeGreaterThanOrEqual(100);
  expect(Math.max(...waits)).toBeLessThanOrEqual(2200);
});

it('doubles its wait up to ten seconds while it is refused, with jitter', async () => {
  const limits = [200, 400, 800, 1600, 3200, 6400, 10_000, 10_000];
  const fleet = await fleetAfter(limits.map(() => refused));
  for (const [attempt, limit] of limits.entries()) {
    const shares = fleet.map((waits) => waits[attempt] / limit);
    expect(Math.min(...shares)).toBeCloseTo(0.5, 1);
    expect(Math.max(...shares)).toBeCloseTo(1, 1);
  }
});

it('starts its backoff afresh once it has been answered', async () => {
  const waits = await waitsAfter([...Array(8).fill(refused), cut, refused]);
  expect(waits.at(-1)).toBeLessThanOrEqual(400);
});
