const UNITS = [
  ['d', 86_400],
  ['h', 3600],
  ['min', 60],
  ['s', 1],
] as const;

/** The two largest units, as in "2 min 5 s". */
export function duration(ms: number): string {
  if (ms < 999.5) return `${Math.max(0, Math.round(ms))} ms`;
  if (ms < 9950) return `${Math.round(ms / 100) / 10} s`;
  const seconds = Math.round(ms / 1000);
  const largest = UNITS.findIndex(([, size]) => seconds >= size);
  return UNITS.flatMap(([unit, size], index) => {
    const count = Math.floor((seconds % (UNITS[index - 1]?.[1] ?? Infinity)) / size);
    return count > 0 && index <= largest + 1 ? `${count} ${unit}` : [];
  }).join(' ');
}

/** An estimate deserves no seconds. */
export function roughly(ms: number): string {
  return ms < 60_000 ? 'less than a minute' : `about ${duration(Math.round(ms / 60_000) * 60_000)}`;
}

/** `count(5000, 'node')` is "5,000 nodes". */
export function count(number: number, noun?: string): string {
  const digits = number.toLocaleString('en');
  return noun ? `${digits} ${noun}${number === 1 ? '' : 's'}` : digits;
}

/** Cuts the hash in the name of each rendered config to eight digits. */
export function shortenHashes(text: string): string {
  return text.replace(/(rendered-\S+-[0-9a-f]{8})[0-9a-f]{24}\b/g, '$1');
}
