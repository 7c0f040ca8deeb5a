import { createContext, Script } from 'node:vm';
import fc from 'fast-check';

/** It gives a result or throws one of `errors`, and may assert more. */
type Parse<T> = (input: T) => unknown;
type ErrorClass = abstract new (...args: never[]) => Error;

const RUNS = Number(process.env.FUZZ_RUNS ?? 200);
const SEED = Number(process.env.FUZZ_SEED ?? 1);
/** The suites' own timeout, which Jest cannot enforce on code that never yields. */
const HANG_MS = Number(process.env.FUZZ_HANG_MS ?? 60_000);

/** A linear parser reads so many characters in milliseconds, and a quadratic one in minutes. */
export const LONG = 500_000;
export const ODD_KEYS = ['__proto__', 'constructor', 'toString', 'hasOwnProperty', 'prototype'];

const token = fc.constantFrom(
  ...ODD_KEYS,
  ...' \t\n\r\0"\'\\/.,:;=-_#%$@&*!|<>[]{}0a\u00a0\u2028\ufeff\ud800'.split(''),
  ...['\r\n', '\\\n', '---\n', '{{', '}}', '..', '- ', ': ', '-1', '1e999', '99999999999999999999'],
);
const place = fc.noBias(fc.nat(9999));
const call = new Script('run()');
const context = createContext({});

/** Throws if `run` hangs. */
export function finishes<T>(run: () => T): T {
  context.run = run;
  return call.runInContext(context, { timeout: HANG_MS }) as T;
}

function check<T>(inputs: fc.Arbitrary<T>, numRuns: number, parse: Parse<T>, errors: ErrorClass[]): void {
  const property = fc.property(inputs, (input) => {
    try {
      finishes(() => parse(input));
    } catch (error) {
      if (!errors.some((own) => error instanceof own)) throw error;
    }
  });
  fc.assert(property, { seed: SEED, numRuns, endOnFailure: true, includeErrorInReport: true });
}

/** Tries damaged samples, made-up text, and samples of which a part is repeated to a great length. */
export function fuzzText(samples: string[], parse: Parse<string>, ...errors: ErrorClass[]): void {
  const sample = fc.constantFrom(...samples);
  const edit = fc.tuple(place, fc.nat(8), fc.oneof(token, fc.string({ maxLength: 3 })));
  const damaged = fc.tuple(sample, fc.array(edit, { maxLength: 4 })).map(([text, edits]) =>
    edits.reduce((now, [at, cut, put]) => {
      const start = at % (now.length + 1);
      return now.slice(0, start) + put + now.slice(start + cut);
    }, text),
  );
  const cut = fc.tuple(sample, place).map(([text, at]) => text.slice(0, at % (text.length + 1)));
  const madeUp = fc.oneof(fc.string({ unit: token }), fc.string({ unit: 'binary' }));
  check(fc.oneof({ arbitrary: damaged, weight: 4 }, cut, madeUp), RUNS, parse, errors);

  // A failure shows this recipe, and not the long text.
  const recipe = fc.tuple(damaged, place, fc.oneof(token, fc.integer({ min: 1, max: 24 })));
  const parts = recipe.map(([text, at, part]) => {
    const start = at % (text.length + 1);
    const repeated = typeof part === 'string' ? part : text.slice(start, start + part);
    return { before: text.slice(0, start), repeated, after: text.slice(start) };
  });
  check(
    parts,
    Math.ceil(RUNS / 50),
    ({ before, repeated, after }) => parse(before + ''.padEnd(LONG, repeated) + after),
    errors,
  );
}

/** Tries samples in which values are replaced, keys added and entries repeated, and made-up JSON. */
export function fuzzValue(samples: unknown[], parse: Parse<unknown>, ...errors: ErrorClass[]): void {
  const known = fc.constantFrom(...samples.flatMap(partsOf));
  const json = fc.jsonValue({ maxDepth: 2 });
  const edit = fc.tuple(place, fc.oneof(token, json, known), fc.option(token, { freq: 2 }));
  const damaged = fc
    .tuple(fc.constantFrom(...samples), fc.array(edit, { maxLength: 3 }))
    .map(([sample, edits]) => {
      const root = copy(sample);
      for (const [at, value, added] of edits) {
        const slots = partsOf(root).flatMap((part) =>
          isCollection(part) ? Object.keys(part).map((key) => ({ part, key })) : [],
        );
        const slot = slots[at % slots.length];
        if (!slot) continue;
        const key = added === null ? slot.key : Array.isArray(slot.part) ? slot.part.length : added;
        const open = { enumerable: true, writable: true, configurable: true };
        Object.defineProperty(slot.part, key, { ...open, value: copy(value) });
      }
      return root;
    });
  check(fc.oneof({ arbitrary: damaged, weight: 9 }, json), RUNS, parse, errors);
}

function isCollection(value: unknown): value is object {
  return typeof value === 'object' && value !== null;
}

function partsOf(value: unknown): unknown[] {
  return [value, ...(isCollection(value) ? Object.values(value).flatMap(partsOf) : [])];
}

function copy(value: unknown): unknown {
  return JSON.parse(JSON.stringify(value));
}
