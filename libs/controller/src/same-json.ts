/**
 * Whether two plain values would be stored alike. Controllers ask before a write, so a steady state makes none.
 * It is asked for each change of each Node, so it makes no copy.
 */
export function sameJson(a: unknown, b: unknown): boolean {
  if (!isObject(a) || !isObject(b)) return (a ?? null) === (b ?? null);
  if (a === b) return true;
  if (a instanceof Date || b instanceof Date) return JSON.stringify(a) === JSON.stringify(b);
  if (Array.isArray(a) && Array.isArray(b))
    return a.length === b.length && a.every((each, index) => sameJson(each, b[index]));
  if (Array.isArray(a) || Array.isArray(b)) return false;
  const [ours, theirs] = [storedKeys(a), storedKeys(b)];
  return (
    ours.length === theirs.length &&
    ours.every((key) => Object.hasOwn(b, key) && b[key] !== undefined && sameJson(a[key], b[key]))
  );
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}

function storedKeys(object: Record<string, unknown>): string[] {
  return Object.keys(object).filter((key) => object[key] !== undefined);
}
