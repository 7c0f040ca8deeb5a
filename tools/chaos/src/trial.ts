import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { messageOf } from '@hostkeel/host-model';

/** Far beyond any lock, backoff or restart. What takes longer has stalled. */
export const PATIENCE_MS = 120_000;
const POLL_MS = 100;

/** The course of one run: its diary, its violations, and waits that end at the first of them. */
export class Trial {
  readonly violations: string[] = [];
  readonly signal: AbortSignal;
  readonly #end = new AbortController();

  constructor(
    readonly seed: number,
    readonly dir: string,
    interrupt: AbortSignal,
  ) {
    this.signal = AbortSignal.any([interrupt, this.#end.signal]);
  }

  note(text: string): void {
    appendFileSync(join(this.dir, 'chaos.log'), `${new Date().toISOString()} ${text}\n`);
  }

  /** Ends the run, if there are any. What goes wrong after its end is only the echo of stopping. */
  fail(violations: string[]): void {
    if (this.signal.aborted || violations.length === 0) return;
    this.violations.push(...violations);
    for (const violation of violations) this.note(`violation: ${violation}`);
    this.end();
  }

  end(): void {
    this.#end.abort();
  }

  /** Work that fails ends the run. The result never rejects. */
  guard(work: Promise<unknown>): Promise<unknown> {
    return work.catch((error: unknown) => this.fail([messageOf(error)]));
  }

  async pause(ms: number): Promise<void> {
    await delay(ms, undefined, { signal: AbortSignal.any([this.signal]) });
  }

  /** Repeats `attempt` until it stops throwing, as it may while a part of the cluster is away. */
  async persist<T>(goal: string, attempt: () => T | Promise<T>, everyMs = POLL_MS): Promise<T> {
    const deadline = performance.now() + PATIENCE_MS;
    while (true) {
      this.signal.throwIfAborted();
      try {
        return await attempt();
      } catch (error) {
        if (performance.now() > deadline)
          throw new Error(`Waited ${PATIENCE_MS / 1000} s for ${goal}: ${messageOf(error)}`, {
            cause: error,
          });
      }
      await this.pause(everyMs);
    }
  }
}

/** For `persist`: throws what is still amiss, if anything is. */
export function expectNone(problems: string[]): void {
  if (problems.length > 0) throw new Error(problems.join('; '));
}
