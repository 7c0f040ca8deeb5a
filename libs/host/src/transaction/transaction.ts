import { printable, wasInterrupted } from '@hostkeel/host-model';
import { causeOf } from '../disk/errors.js';
import { arm, isArmed } from '../guard/arming.js';
import { isHeld } from '../guard/clock.js';
import { decide } from '../guard/verdict.js';
import { INTERRUPTED_WRITE, type Progress, type RollBackOptions } from '../host.js';
import type { Step } from '../plan/steps.js';
import { JOURNAL } from '../state/layout.js';
import type { Store } from '../state/store.js';
import type { OsTools } from '../system/back-ends.js';
import type { System } from '../system/system.js';
import type { Header } from './journal.js';
import { writeSteps } from './write.js';
import { activate } from './activate.js';
import { finish } from './finish.js';
import { Underway } from './underway.js';

/** The open transaction, under the host lock. It decides whether the change goes on or goes back. */
export class Transaction {
  readonly #open: Underway;

  constructor(
    private readonly store: Store,
    private readonly system: System,
    header: Header,
    tools: OsTools,
  ) {
    this.#open = new Underway(store, system, header, tools);
  }

  start(steps: readonly Step[]): Promise<Progress> {
    return this.#orUndo(async () => {
      await arm(this.store, this.system);
      await writeSteps(this.store, steps);
      await this.system.relabel(steps.map(({ path }) => path));
      this.#open.mark(JOURNAL.written);
      return activate(this.#open);
    });
  }

  resume(): Promise<Progress> {
    if (this.#open.has(JOURNAL.outcome)) return finish(this.#open);
    if (!this.#open.has(JOURNAL.written)) return this.rollBack(INTERRUPTED_WRITE);
    return this.#orUndo(async () => {
      // A host that resets /etc at boot has lost the guard's units.
      if (!isArmed(this.store)) await arm(this.store, this.system);
      return activate(this.#open);
    });
  }

  async commit(): Promise<Progress> {
    if (!this.#open.has(JOURNAL.outcome) && !this.#open.has(JOURNAL.healthy)) {
      throw new Error(
        `${printable(this.#open.header.config)} is not in effect yet, so it cannot be committed`,
      );
    }
    return finish(this.#open, () => decide(this.store, 'commit'));
  }

  rollBack(reason: string, { unconfirmed }: RollBackOptions = {}): Promise<Progress> {
    return finish(this.#open, () => {
      if (decide(this.store, unconfirmed ? 'unconfirmed' : 'undo')) this.#open.addReason(reason);
    });
  }

  async #orUndo(advance: () => Promise<Progress>): Promise<Progress> {
    let progress: Progress;
    try {
      progress = await advance();
    } catch (error) {
      // The change is not at fault, and whoever resumes it repeats the step.
      if (wasInterrupted(error)) throw error;
      // Whoever holds the host may be mending this very fault. Only a half-written change goes back regardless.
      const leftAlone =
        this.#open.has(JOURNAL.written) && !this.#open.has(JOURNAL.outcome) && isHeld(this.store);
      return leftAlone ? { stage: 'held' } : this.rollBack(causeOf(error));
    }
    // The outcome can be decided without the lock.
    return this.#open.has(JOURNAL.outcome) ? finish(this.#open) : progress;
  }
}
