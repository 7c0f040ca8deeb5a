import { createHash } from 'node:crypto';

/** Numbers that depend only on the seed and the stream's name, so one stream's pace cannot shift another. */
export class Random {
  #drawn = 0;

  constructor(
    private readonly seed: number,
    private readonly stream: string,
  ) {}

  /** A whole number from 0 up to, and not including, `limit`. */
  below(limit: number): number {
    const hash = createHash('sha256').update(`${this.seed}/${this.stream}/${this.#drawn++}`);
    return hash.digest().readUInt32BE() % limit;
  }

  shuffled<T>(items: readonly T[]): T[] {
    return items
      .map((item) => ({ item, place: this.below(2 ** 32) }))
      .sort((a, b) => a.place - b.place)
      .map(({ item }) => item);
  }
}

export function nth<T>(items: readonly T[], index: number): T {
  const item = items[index % items.length];
  if (item === undefined) throw new Error('There is nothing to choose from.');
  return item;
}
