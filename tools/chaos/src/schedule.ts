import { Random } from './random.js';

/** How many of each kind there are in fifty faults. The costly ones are rare, so that rollouts still move. */
const DECK = {
  'kill-service': 12,
  'kill-agent': 11,
  'cut-streams': 10,
  'flush-redis': 4,
  'restart-redis': 3,
  'freeze-replica': 2,
  'compact-history': 1,
  'restart-api-server': 1,
  'add-node': 3,
  'delete-node': 3,
};
export type Kind = keyof typeof DECK;
export const KINDS = Object.keys(DECK) as Kind[];

const LONGEST_PAUSE_MS = 2200;
const LONGEST_OUTAGE_MS = 1500;

export interface Fault {
  kind: Kind;
  /** Since the fault before it began. */
  pauseMs: number;
  /** Chooses the victim among those that there are. */
  pick: number;
  /** How long the victim stays away, beyond what the kind itself takes. */
  outageMs: number;
}

/** It begins with one of each kind, so a short run has them all. A longer run begins as a shorter one does. */
export function scheduleOf(seed: number, count: number): Fault[] {
  const random = new Random(seed, 'faults');
  const deck = KINDS.flatMap((kind) => Array<Kind>(DECK[kind]).fill(kind));
  const faults: Fault[] = [];
  while (faults.length < count) {
    for (const kind of random.shuffled(faults.length === 0 ? KINDS : deck)) {
      faults.push({
        kind,
        pauseMs: random.below(LONGEST_PAUSE_MS),
        pick: random.below(2 ** 30),
        outageMs: random.below(LONGEST_OUTAGE_MS),
      });
    }
  }
  return faults.slice(0, count);
}
