import { messageOf, unlessInterrupted, wasInterrupted } from '@hostkeel/host-model';
import { setValue } from '../live/set-value.js';
import type { Store } from '../state/store.js';
import type { System } from '../system/system.js';
import type { Header } from '../transaction/journal.js';
import { readInverses } from './inverses.js';

export async function runOperations(store: Store, system: System, header: Header): Promise<void> {
  for (const operation of header.operations ?? []) {
    try {
      if (operation.do === 'run') await system.run({ ...operation, verb: 'run' });
      else await setValue(store, system, header, operation);
    } catch (error) {
      if (wasInterrupted(error)) throw error;
      if (!operation.optional)
        throw new Error(`cannot ${operation.label}: ${messageOf(error)}`, { cause: error });
    }
  }
}

/** Runs them all, whatever fails, and returns what did. After a stop, whoever resumes runs them again. */
export async function runInverses(store: Store, system: System): Promise<string[]> {
  const failures: string[] = [];
  for (const inverse of readInverses(store)) {
    await system
      .run({ ...inverse, verb: 'run' })
      .catch(unlessInterrupted(() => failures.push(`cannot ${inverse.label}`)));
  }
  return failures;
}
