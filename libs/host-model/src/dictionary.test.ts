import * as z from 'zod';
import { dictionary, openObject } from './index.js';

describe.each(['__proto__', 'constructor'])('the key %s', (key) => {
  it.each([
    ['a dictionary', dictionary(z.unknown()).describe('A copy.')],
    ['an open object', openObject({ a: z.number() }).partial().describe('A copy.')],
  ])('is kept by %s', (_, schema) => {
    const given = { a: 1, [key]: { b: 2 } };
    const parsed = schema.parse(given);
    expect([JSON.stringify(parsed), parsed.b]).toEqual([JSON.stringify(given), undefined]);
  });

  it('has its value checked', () => {
    const { error } = z.object({ a: dictionary(z.string()) }).safeParse({ a: { [key]: 1 } });
    expect(error.issues).toMatchObject([{ code: 'invalid_type', path: ['a', key] }]);
  });
});
