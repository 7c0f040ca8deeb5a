import * as z from 'zod';
// Not `z.core`, which would bundle all of it.
import { $constructor, $ZodAsyncError } from 'zod/v4/core';

// Zod's records and loose objects drop the key "__proto__" without a word. These keep it, and are otherwise the
// same. They are subclasses, so that `.describe()` and `.partial()` keep that, and CRDs come out as from zod's own.

const KEY = '__proto__';

const Dictionary = $constructor<z.ZodRecord>('Dictionary', (schema, definition) => {
  const base: $constructor<z.ZodRecord> = z.ZodRecord;
  base.init(schema, definition);
  keepKey(schema, definition.valueType);
});

const OpenObject = $constructor<z.ZodObject>('OpenObject', (schema, definition) => {
  const base: $constructor<z.ZodObject> = z.ZodObject;
  base.init(schema, definition);
  if (definition.catchall instanceof z.ZodUnknown) keepKey(schema, definition.catchall);
});

/** Use it for `z.record`. `keyType` must take "__proto__", since it is not asked about that key. */
export function dictionary<T extends z.ZodType>(
  valueType: T,
  keyType = z.string(),
): z.ZodRecord<z.ZodString, T> {
  return new Dictionary({ type: 'record', keyType, valueType }) as z.ZodRecord<z.ZodString, T>;
}

/** Use it for `z.looseObject`. */
export function openObject<T extends z.ZodRawShape>(shape: T): z.ZodObject<T, z.core.$loose> {
  return new OpenObject({ type: 'object', shape, catchall: z.unknown() }) as z.ZodObject<T, z.core.$loose>;
}

function keepKey({ _zod: internals }: z.core.$ZodType, valueType: z.core.$ZodType): void {
  const parse = internals.parse.bind(internals);
  internals.parse = (payload, context) => {
    const input: unknown = payload.value;
    const result = parse(payload, context);
    if (typeof input !== 'object' || input === null || !Object.hasOwn(input, KEY)) return result;
    const entry = valueType._zod.run({ value: Reflect.get(input, KEY) as unknown, issues: [] }, context);
    if (result instanceof Promise || entry instanceof Promise) throw new $ZodAsyncError();
    // What is refused as a whole comes back as it was given.
    if (result.value === input) return result;
    for (const issue of entry.issues) result.issues.push({ ...issue, path: [KEY, ...(issue.path ?? [])] });
    const property = { value: entry.value, enumerable: true, writable: true, configurable: true };
    Object.defineProperty(result.value, KEY, property);
    return result;
  };
}
