import { setImmediate as nextTurn, setTimeout as delay } from 'node:timers/promises';

/** A run that is slower than this no longer holds up the next. */
const PATIENCE_MS = 1000;

/** Lets those who come while a run is under way share the next. Nobody gets the result of a run that began before they came. */
export class Batches<Item, Result> {
  #next?: { items: Item[]; result: Promise<Result> };
  #free: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly run: (items: Item[]) => Promise<Result>,
    /** The least time from the start of one run to that of the next. */
    private readonly pauseMs = (): number => 0,
  ) {}

  join(item: Item): Promise<Result> {
    if (!this.#next) {
      const items: Item[] = [];
      this.#next = { items, result: this.#start(items) };
    }
    this.#next.items.push(item);
    return this.#next.result;
  }

  async #start(items: Item[]): Promise<Result> {
    await this.#free;
    await nextTurn();
    this.#next = undefined;
    const result = this.run(items);
    const ended = Promise.race([
      result.catch(() => undefined),
      delay(PATIENCE_MS, undefined, { ref: false }),
    ]);
    this.#free = Promise.all([ended, delay(this.pauseMs())]);
    return result;
  }
}
