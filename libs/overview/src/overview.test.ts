import fc from 'fast-check';
import {
  axisOf,
  barsOf,
  cellAfter,
  changeBetween,
  duration,
  NO_FLEET,
  roughly,
  searchNodes,
  timeLeft,
  withChange,
  zonesOf,
} from './index.js';

const at = (seconds) => new Date(seconds * 1000).toISOString();

function node(name, from, to, config = 'B') {
  const outcome = to === undefined ? 'running' : 'done';
  const steps = [{ name: 'apply', outcome, started: at(from), ended: to && at(to) }];
  return {
    name,
    state: to ? 'updated' : 'updating',
    update: { config, phase: to ? 'Committed' : 'Granted', steps },
  };
}

it('rebuilds any fleet from the changes that lead to it', () => {
  const rows = fc.array(
    fc.record({ name: fc.constantFrom('a', 'b', '__proto__'), message: fc.constantFrom('x', 'y') }),
  );
  const fleets = fc.tuple(rows, fc.constantFrom('live', 'loading')).map(([all, state]) => ({
    ...NO_FLEET,
    nodes: { reach: { state }, rows: new Map(all.map((row) => [row.name, row])) },
  }));
  fc.assert(
    fc.property(fleets, fleets, (before, after) => {
      const sent = JSON.parse(JSON.stringify(changeBetween(before, after) ?? {}));
      expect(withChange(before, sent)).toEqual(after);
      expect(changeBetween(after, structuredClone(after))).toBeUndefined();
    }),
    { seed: 1 },
  );
});

describe('the time that a pool has left', () => {
  const pool = { target: 'B', machineCount: 10, updatedMachineCount: 2 };
  it.each([
    ['is unknown until a node has finished', [node('a', 0), node('b', 0, 9, 'A')], undefined],
    ['counts nodes in a row', [node('a', 0, 100), node('b', 110, 200), node('c', 200)], 800_000],
    ['counts nodes side by side once', [node('a', 0, 100), node('b', 0, 80)], 400_000],
    ['counts at most a minute of a pause', [node('a', 0, 70), node('b', 90_000, 90_070)], 800_000],
  ])('%s', (_, members, expected) => expect(timeLeft(pool, members)).toBe(expected));
});

it('draws a bar for each node of one rollout, on a scale that holds the running ones', () => {
  const bars = barsOf([node('n10', 60), node('n9', 60, 50), node('n1', 10, 30), node('old', 0, 5, 'A')], 'B');
  expect(bars.map(({ name, start, end }) => [name, start, end])).toEqual([
    ['n1', 10_000, 30_000],
    ['n9', 60_000, 60_000],
    ['n10', 60_000, undefined],
  ]);
  expect(axisOf(bars, 110_000)).toEqual({
    start: 10_000,
    lengthMs: 120_000,
    ticks: [0, 30_000, 60_000, 90_000],
  });
  expect(axisOf(bars, 1e11).ticks).toHaveLength(6);
});

it('searches for every word as plain text, and puts nodes with no zone last', () => {
  const nodes = [
    { name: 'a', message: 'Disk (full' },
    { name: 'b', zone: 'z10' },
    { name: 'c', zone: 'z9' },
  ];
  expect([searchNodes(nodes, ' (FULL disk'), searchNodes(nodes, 'disk z9')]).toEqual([[nodes[0]], []]);
  expect(zonesOf(nodes).map(({ name }) => name)).toEqual(['z9', 'z10', undefined]);
});

it.each([
  ['ArrowDown', 1, 5],
  ['ArrowDown', 7, 9],
  ['ArrowUp', 2, 2],
  ['ArrowLeft', 0, 0],
  ['End', 3, 9],
  ['constructor', 3, undefined],
])('moves the focus with %s from cell %d', (key, index, expected) =>
  expect(cellAfter(key, index, 10, 4)).toBe(expected),
);

it('words lengths of time', () => {
  expect([-5, 999.7, 4560, 59_600, 125_000, 3_605_000, 90_000_000].map(duration)).toEqual([
    '0 ms',
    '1 s',
    '4.6 s',
    '1 min',
    '2 min 5 s',
    '1 h',
    '1 d 1 h',
  ]);
  expect([5000, 200_000].map(roughly)).toEqual(['less than a minute', 'about 3 min']);
});
