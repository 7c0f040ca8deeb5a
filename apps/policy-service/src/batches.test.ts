import { eventually } from '@hostkeel/testing';
import { Batches } from './batches.js';

function batchesByHand() {
  const runs = [];
  const batches = new Batches(
    (items) => new Promise((resolve, reject) => runs.push({ items, resolve, reject })),
  );
  return { batches, runs, started: (count) => eventually(() => expect(runs).toHaveLength(count)) };
}

it('gives those who come during a run the next one, also after a failure', async () => {
  const { batches, runs, started } = batchesByHand();
  const first = batches.join('a');
  await started(1);
  const later = Promise.all([batches.join('b'), batches.join('c')]);
  runs[0].reject(new Error('no answer'));
  await expect(first).rejects.toThrow('no answer');
  await started(2);
  runs[1].resolve('fresh');
  expect([await later, runs.map(({ items }) => items)]).toEqual([
    ['fresh', 'fresh'],
    [['a'], ['b', 'c']],
  ]);
});

it('does not wait for a run that hangs', async () => {
  const { batches, runs, started } = batchesByHand();
  void batches.join('a');
  await started(1);
  void batches.join('b');
  await started(2);
  expect(runs[1].items).toEqual(['b']);
});
