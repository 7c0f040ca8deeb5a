import { bytes, type Origin } from '../disk/writer.js';
import { JOURNAL, STATE } from '../state/layout.js';
import type { Store } from '../state/store.js';
import { readWhole } from '../transaction/journal.js';
import { decodeLines, encodeLines } from '../transaction/lines.js';
import type { Inverse } from './effect.js';

const encode = (inverses: readonly Inverse[]): Origin =>
  bytes(encodeLines(inverses.map(({ label, program }) => [label, ...program])));

/** For the journal, by name. */
export function inverseFiles(inverses: readonly Inverse[]): Record<string, Origin> {
  return inverses.length > 0 ? { [JOURNAL.inverses]: encode(inverses) } : {};
}

export function readInverses(store: Store): Inverse[] {
  const lines = decodeLines(readWhole(store, JOURNAL.inverses) ?? '');
  return lines.map(([label = '', ...program]) => ({ label, program }));
}

/** For what only an earlier operation brings to light. It must be on disk before the thing that it undoes is done. */
export function addInverse(store: Store, inverse: Inverse): void {
  const path = store.path(STATE.transaction, JOURNAL.inverses);
  store.writer.replace(path, encode([...readInverses(store), inverse]));
}
