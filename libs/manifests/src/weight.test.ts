import { addToLoad } from './weight.js';

it.each([
  ['a list', `a: [\n${'1,'.repeat(200_000)}]`, expect.stringContaining('passes the limit')],
  ['a plain text', `a: [1]\nb: data:${',1'.repeat(200_000)}`, undefined],
])('counts commas as values in %s only if they part any', (_, text, refusal) => {
  expect(addToLoad(text, { bytes: 0, values: 0, heapBytes: () => 64 * 2 ** 20 })).toEqual(refusal);
});
