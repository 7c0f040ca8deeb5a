import { areEnough, error, type FieldPath, type Finding, quote, warning } from '../findings.js';
import { isBefore, type Version } from '../version.js';
import { isRecord, type ObjectShape, type Shape } from './shape.js';
import { closest, type Home, nearestHome } from './suggest.js';
import { typeProblem } from './type-problem.js';

export interface ReadOptions {
  /** Ignition matches keys in any case; Kubernetes does not. */
  anyCase?: boolean;
  /** Fields that came after this version are unknown. */
  version?: Version;
  /** Where keys belong, for one that is out of place. */
  homes?: readonly Home[];
  /** A better finding for a key or a value that does not fit, when its cause is known. */
  explain?: (path: FieldPath, value: unknown) => Finding | undefined;
}

type Reading = ReadOptions & { findings: Finding[] };

/**
 * Copies what fits a shape, and reports the rest. Nulls, empty lists and empty objects are left out. List
 * entries keep their index even when they are wrong, so that later findings point at the right one.
 */
export function readShape<T>(
  shape: Shape<T>,
  input: unknown,
  at: FieldPath,
  options: ReadOptions = {},
): { value?: T; findings: Finding[] } {
  const findings: Finding[] = [];
  return { value: read(shape, input, at, { ...options, findings }) as T | undefined, findings };
}

/** A Kubernetes API server stores U+FFFD in place of half a surrogate pair. */
export function wellFormed(text: string): string {
  return text.replace(/\p{Surrogate}/gu, '\ufffd');
}

function read(shape: Shape, input: unknown, at: FieldPath, reading: Reading): unknown {
  if (input === null || input === undefined) return undefined;
  const problem = typeProblem(shape, input);
  if (problem) {
    const explained = reading.explain?.(at, input);
    reading.findings.push(error(at, explained?.message ?? problem));
    return undefined;
  }
  if (shape.type === 'list' && Array.isArray(input)) {
    const entries: unknown[] = [];
    for (const [index, entry] of input.entries()) {
      if (areEnough(reading.findings)) break;
      entries.push(read(shape.of, entry, [...at, index], reading) ?? blank(shape.of));
    }
    return entries.length > 0 ? entries : undefined;
  }
  if (shape.type === 'object' && isRecord(input)) return readObject(shape, input, at, reading);
  return typeof input === 'string' ? wellFormed(input) : input;
}

function blank(shape: Shape): unknown {
  if (shape.type === 'string') return '';
  return shape.type === 'object' && shape.identity ? { [shape.identity]: '' } : {};
}

function readObject(
  shape: ObjectShape,
  input: Record<string, unknown>,
  at: FieldPath,
  reading: Reading,
): unknown {
  const result: Record<string, unknown> = shape.identity ? { [shape.identity]: '' } : {};
  // Kubernetes sorts keys, which decides between two that differ only in case.
  for (const key of Object.keys(input).sort()) {
    const name = fieldName(shape, key, reading);
    const field = shape.fields.get(name);
    if (!field || (field.since && reading.version && isBefore(reading.version, field.since))) {
      const path = [...at, key];
      const finding =
        reading.explain?.(path, input[key]) ?? warning(path, unknownKey(shape, name, at, reading));
      reading.findings.push({ ...finding, onKey: true });
      continue;
    }
    const value = read(field, input[key], [...at, name], reading);
    if (value === undefined) continue;
    if (name !== key && Object.hasOwn(input, name)) {
      const message = `${quote(key)} and "${name}" are the same key, and only one counts; remove one`;
      reading.findings.push({ ...warning([...at, key], message), onKey: true });
    }
    result[name] = value;
  }
  return Object.keys(result).length > 0 ? result : undefined;
}

function fieldName({ fields }: ObjectShape, key: string, { anyCase }: Reading): string {
  if (!anyCase || fields.has(key)) return key;
  const lower = key.toLowerCase();
  return [...fields.keys()].find((name) => name.toLowerCase() === lower) ?? key;
}

function unknownKey({ fields }: ObjectShape, key: string, at: FieldPath, { homes = [] }: Reading): string {
  const needed = fields.get(key)?.since;
  if (needed) return `${quote(key)} is ignored before Ignition ${needed}; raise ignition.version to use it`;
  const meant = closest(key, fields.keys());
  const home = meant?.toLowerCase() === key.toLowerCase() ? undefined : nearestHome(key, at, homes);
  if (home !== undefined) {
    return `${quote(key)} is ignored here; it belongs ${home ? `under ${home}` : 'at the top level'}`;
  }
  const mend = meant
    ? `did you mean "${meant}"?`
    : `remove it, or use one of ${[...fields.keys()].join(', ')}`;
  return `unknown key ${quote(key)} is ignored; ${mend}`;
}
