import { Bursts } from './bursts.js';

it('waits for 80 ms of quiet', () => {
  const bursts = new Bursts();
  bursts.note('worker', 0);
  bursts.note('worker', 60);
  expect([bursts.remainingMs('master', 70), bursts.remainingMs('worker', 70)]).toEqual([0, 70]);
  expect(bursts.remainingMs('worker', 140)).toBe(0);
});

it('gives up waiting after two seconds of changes', () => {
  const bursts = new Bursts();
  for (let now = 0; now <= 2000; now += 50) bursts.note('worker', now);
  expect(bursts.remainingMs('worker', 2000)).toBe(0);
});
