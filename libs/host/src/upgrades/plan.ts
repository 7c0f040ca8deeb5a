import { type Change, messageOf, type Upgrade, wasInterrupted } from '@hostkeel/host-model';
import type { Effect, Occasion } from '../effects/effect.js';
import { StalePlan } from '../host.js';
import { STATE } from '../state/layout.js';
import { isSame, standingOf } from './ledger.js';
import { resolveWork, SUBJECT } from './resolve.js';
import { shieldFor } from './shield.js';
import type { Work } from './terms.js';

const NOTHING: Effect = { changes: [], operations: [], inverses: [], record: {} };

/** The upgrades that this host has not had yet. */
export async function planUpgrades(occasion: Occasion): Promise<Effect> {
  const { store, system, phase, committed, desired, findings } = occasion;
  const before = committed?.extras?.upgrades ?? [];
  const wanted = desired.extras?.upgrades ?? [];
  const added = wanted.filter((upgrade) => !before.some((old) => isSame(old, upgrade)));
  const bootId = added.length > 0 ? await system.bootId() : '';
  const isDone = (upgrade: Upgrade): boolean => standingOf(store, upgrade).done;
  const isUnsettled = (upgrade: Upgrade): boolean => standingOf(store, upgrade).unsettledIn === bootId;
  const due = added.filter((upgrade) => !isDone(upgrade) || isUnsettled(upgrade));
  for (const { name, id, scope } of wanted) {
    if (before.some((old) => isSame(old, { name, id }) && old.scope !== scope))
      findings.warn(`${SUBJECT} ${name}`, 'a new scope alone upgrades nothing; change the id too');
  }
  if (due.length === 0) {
    // What was downloaded for an upgrade that has been withdrawn.
    if (phase === 'apply' && store.has(STATE.upgrade)) store.writer.removeAll(store.path(STATE.upgrade));
    return NOTHING;
  }
  if (occasion.switchesImage) {
    findings.refuse(
      SUBJECT,
      'the same change boots another OS image or deployment; make the upgrade a change of its own, or remove the field',
    );
  }
  // Nothing is fetched for a config that has any problem.
  if (findings.problems.size > 0) return NOTHING;

  const undone = due.filter((upgrade) => !isDone(upgrade));
  let work: Work = { packages: [], apply: [], repair: [] };
  try {
    if (undone.length > 0) work = await resolveWork(occasion, undone);
  } catch (error) {
    if (error instanceof StalePlan || wasInterrupted(error)) throw error;
    findings.refuse(`${SUBJECT} ${undone.map(({ name }) => name).join(', ')}`, messageOf(error));
    return NOTHING;
  }
  // A new node gets everything in one change, and has no workloads to lose.
  if (committed && occasion.replaced.length > 0 && work.packages.length > 0) {
    findings.refuse(
      SUBJECT,
      `the same change gives ${occasion.replaced.join(', ')} another version, and undoing that could break the upgraded packages; make the upgrade a change of its own`,
    );
  }
  if (phase === 'compare' && undone.length > 0) {
    findings.warn(
      SUBJECT,
      "this goes by the host's present lists of packages, which applying refreshes first",
    );
  }

  const asked = due.map(({ name, id }) => ({ name, id }));
  if (work.packages.length === 0 && !due.some(isUnsettled)) return { ...NOTHING, upgrade: { asked } };
  const { shield, inverses } = shieldFor(occasion, work);
  return {
    ...NOTHING,
    changes: due.map(({ name }): Change => ({
      kind: 'upgrade',
      name,
      change: before.some((old) => old.name === name) ? 'modified' : 'added',
    })),
    inverses,
    upgrade: { asked, work, shield },
  };
}
