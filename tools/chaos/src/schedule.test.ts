import { KINDS, scheduleOf } from './schedule.js';

it('depends on the seed and on nothing else', () => {
  expect(scheduleOf(7, 500)).toEqual(scheduleOf(7, 500));
  expect(scheduleOf(7, 500).slice(0, 60)).toEqual(scheduleOf(7, 60));
  expect(scheduleOf(8, 60)).not.toEqual(scheduleOf(7, 60));
});

it.each([0, 1, 2 ** 32])('begins with every kind, and has each often, for seed %d', (seed) => {
  const kinds = scheduleOf(seed, 500).map(({ kind }) => kind);
  expect(kinds).toHaveLength(500);
  expect(kinds.slice(0, KINDS.length).sort()).toEqual([...KINDS].sort());
  for (const kind of KINDS) expect(kinds.filter((each) => each === kind).length).toBeGreaterThanOrEqual(10);
});
