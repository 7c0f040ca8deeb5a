import { type Change, printable } from '@hostkeel/host-model';
import { causeOf } from '../disk/errors.js';
import type { Entry } from '../state/record.js';

export function describeEntry({ kind, name, dropin }: Entry): string {
  return dropin === undefined ? `${kind} ${name}` : `drop-in ${dropin} of ${name}`;
}

/** Something of the host's stands where an entry should be. */
export class InTheWay extends Error {}

/** Gathers everything that is wrong with a config, so that it can be reported at once. */
export class Findings {
  readonly problems = new Set<string>();
  readonly warnings = new Set<string>();
  /** The entries that cannot be carried out, each with the first reason. */
  readonly unmet = new Map<Entry, string>();

  /** Whether the committed config says the same of an entry, so that only the host can have changed. */
  isCommitted: (entry: Pick<Change, 'kind' | 'name'>) => boolean = () => false;

  refuse(subject: Entry | string, problem: string): void {
    if (typeof subject !== 'string' && !this.unmet.has(subject)) this.unmet.set(subject, problem);
    this.problems.add(sentence(subject, problem));
  }

  warn(subject: Entry | string, warning: string): void {
    this.warnings.add(sentence(subject, warning));
  }

  /** The change goes ahead without the entry, which then shows as drift. */
  skip(entry: Entry, reason: string): void {
    if (!this.unmet.has(entry)) this.unmet.set(entry, reason);
    this.warn(entry, reason);
  }

  /** What `attempt` throws skips the entry, with this consequence. False if it threw. */
  orSkip(entry: Entry, consequence: string, attempt: () => void): boolean {
    try {
      attempt();
      return true;
    } catch (error) {
      this.skip(entry, `${consequence}: ${causeOf(error)}`);
      return false;
    }
  }

  /** What `check` throws becomes a problem of the subject, and planning goes on. */
  attempt(subject: Entry | string, check: () => void): void {
    try {
      check();
    } catch (error) {
      // That is drift, which must not hold up the rest of an update.
      if (error instanceof InTheWay && typeof subject !== 'string' && this.isCommitted(subject))
        this.skip(subject, causeOf(error));
      else this.refuse(subject, causeOf(error));
    }
  }
}

function sentence(subject: Entry | string, text: string): string {
  return printable(`${typeof subject === 'string' ? subject : describeEntry(subject)}: ${text}`);
}
