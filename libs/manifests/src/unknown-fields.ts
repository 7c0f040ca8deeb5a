import { closest, type FieldPath, type Finding, isRecord, quote, warning } from '@hostkeel/ignition';
import * as z from 'zod';

/** A warning for each key that the schema lacks. An API server drops these. */
export function unknownFields(schema: unknown, value: unknown, at: FieldPath): Finding[] {
  return strangers(schema, value, at).map(({ path, key, mend }) => ({
    ...warning(path, `unknown key ${quote(key)} is ignored; ${mend}`),
    onKey: true,
  }));
}

/** The keys that the schema lacks. An object with no fields at all takes any key. */
export function strangers(
  schema: unknown,
  value: unknown,
  at: FieldPath,
): { path: FieldPath; key: string; mend: string }[] {
  if (
    schema instanceof z.ZodOptional ||
    schema instanceof z.ZodNullable ||
    schema instanceof z.ZodNonOptional
  ) {
    return strangers(schema.unwrap(), value, at);
  }
  if (schema instanceof z.ZodArray && Array.isArray(value)) {
    return value.flatMap((entry, index) => strangers(schema.element, entry, [...at, index]));
  }
  if (!(schema instanceof z.ZodObject) || !isRecord(value)) return [];
  const fields = new Map<string, unknown>(Object.entries(schema.shape));
  if (fields.size === 0) return [];
  return Object.entries(value).flatMap(([key, field]) => {
    if (fields.has(key)) return strangers(fields.get(key), field, [...at, key]);
    const meant = closest(key, fields.keys());
    const mend = meant ? `did you mean "${meant}"?` : `use one of ${[...fields.keys()].join(', ')}`;
    return { path: [...at, key], key, mend };
  });
}
