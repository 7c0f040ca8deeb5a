import * as z from 'zod';
import { bytes } from '../disk/writer.js';
import { STATE } from '../state/layout.js';
import type { Store } from '../state/store.js';
import type { Asked } from './terms.js';

const standing = z.object({
  done: z.boolean(),
  /** Packages have changed in this boot, and the host may still want its reboot for them. */
  unsettledIn: z.string().optional(),
});
const ledger = z.array(standing.extend({ name: z.string(), id: z.string() }));

export type Standing = z.infer<typeof standing>;

export const isSame = (a: Asked, b: Asked): boolean => a.name === b.name && a.id === b.id;

/** The ledger lies outside the record, since no undo takes an upgrade back. */
export function standingOf(store: Store, asked: Asked): Standing {
  return store.json(ledger, STATE.upgrades)?.find((entry) => isSame(entry, asked)) ?? { done: false };
}

export function note(store: Store, asked: readonly Asked[], { done, unsettledIn }: Standing): void {
  const known = store.json(ledger, STATE.upgrades) ?? [];
  const others = known.filter((entry) => !asked.some((each) => isSame(each, entry)));
  const noted = asked.map((each) => ({ ...each, done: done || standingOf(store, each).done, unsettledIn }));
  store.writer.replace(store.path(STATE.upgrades), bytes(JSON.stringify([...others, ...noted])));
}
