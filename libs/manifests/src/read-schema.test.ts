import { formatPath } from '@hostkeel/ignition';
import * as z from 'zod';
import { readSchema } from './read-schema.js';

const schema = z.strictObject({
  name: z.string(),
  count: z.int().optional(),
  level: z.enum(['Low', 'High']).optional(),
  parts: z.array(z.looseObject({ size: z.int().optional() })).optional(),
  free: z.looseObject({}).optional(),
});

it('takes a null field for an absent one, and any key in an object with no fields', () => {
  expect(readSchema(schema, { name: 'a', count: null, free: { any: 1 } }, [])).toEqual({
    value: { name: 'a', free: { any: 1 } },
    findings: [],
  });
});

it.each([
  [{ name: null }, /^spec.name: this is missing/],
  [{ name: false }, /^spec.name: .*YAML reads on, off/],
  [{ count: '3' }, /^spec.count: must be a number, not text; remove the quotes$/],
  [{ level: 'high' }, /^spec.level: .*did you mean "High"/],
  [{ level: 'canary' }, /^spec.level: this is no known value; use one of Low, High$/],
  [{ cuont: 1 }, /^spec.cuont: .*did you mean "count"/],
  [{ parts: [{ sise: 1 }] }, /^spec.parts\[0].sise: .*did you mean "size"/],
])('refuses %j once', (fields, expected) => {
  const { value, findings } = readSchema(schema, { name: 'a', ...fields }, ['spec']);
  expect(value).toBeUndefined();
  expect(findings.map(({ path, message }) => `${formatPath(path)}: ${message}`)).toEqual([
    expect.stringMatching(expected),
  ]);
});
