export const UID_RANGE_ANNOTATION = 'openshift.io/sa.scc.uid-range';

export interface Range {
  min: number;
  max: number;
}

/** Reads one block of IDs, such as "1000/10" or "1000-1009". */
export function parseRange(block: string): Range | undefined {
  const [, start, separator, end] = /^(\d+)([/-])(\d+)$/.exec(block) ?? [];
  if (!separator) return undefined;
  return { min: Number(start), max: separator === '/' ? Number(start) + Number(end) - 1 : Number(end) };
}

/** Reads blocks that are joined by commas. One that is malformed allows nothing. */
export function parseRanges(annotation: string): Range[] {
  return annotation.split(',').flatMap((block) => parseRange(block.trim()) ?? []);
}
