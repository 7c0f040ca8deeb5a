import * as z from 'zod';
import { bytes } from '../disk/writer.js';
import { readOutcome } from '../guard/verdict.js';
import type { Outcome } from '../host.js';
import { originOf } from '../transaction/ids.js';
import { STATE } from './layout.js';
import type { Store } from './store.js';

const outcome = z.object({
  id: z.string(),
  config: z.string(),
  result: z.enum(['committed', 'rolled-back']),
  reason: z.string().optional(),
  unconfirmed: z.boolean().optional(),
});

/** How the last transaction that was no repair ended. */
export function readLastOutcome(store: Store): Outcome | undefined {
  const last = readOutcome(store);
  return last && originOf(last.id) === 'upkeep' ? store.json(outcome, STATE.earlierOutcome) : last;
}

/** A repair will replace `last/`, perhaps before that outcome is reported. The update would then be made again. */
export function saveLastOutcome(store: Store): void {
  const last = readLastOutcome(store);
  if (last) store.writer.replace(store.path(STATE.earlierOutcome), bytes(JSON.stringify(last)));
}
