import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { sameJson } from './same-json.js';

const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    fc.constantFrom(undefined, null, 0, '', new Date(0), new Date(1)),
    fc.array(tie('value'), { maxLength: 2 }),
    fc
      .array(fc.tuple(fc.constantFrom('0', '__proto__'), tie('value')), { maxLength: 2 })
      .map(Object.fromEntries),
  ),
}));

it('agrees with storing both values and comparing what comes back', () => {
  const stored = (each) => JSON.parse(JSON.stringify([each]));
  fc.assert(
    fc.property(value, value, (a, b) => sameJson(a, b) === isDeepStrictEqual(stored(a), stored(b))),
    { seed: 1, numRuns: 20_000 },
  );
});
