import { type Change, type Extras, liveProblems } from '@hostkeel/host-model';
import { changesBetween, type Statement } from '../effects/differences.js';
import type { Effect, Occasion } from '../effects/effect.js';
import { changeKey } from '../plan/changes.js';
import { compare } from './compare.js';
import { lookAtKernel } from './look.js';
import { planModules } from './modules.js';
import { NOTHING_LIVE } from './record.js';
import { planValues } from './values.js';

const MAX_CHECKED = 20;

/** Sysctls, modules and checks. The files that they need at boot are planned with all other files. */
export async function planLive(occasion: Occasion): Promise<Effect> {
  const { system, committed, desired, plan, findings } = occasion;
  const [before, after] = [committed?.extras ?? {}, desired.extras ?? {}];
  const record = plan.previous?.live ?? NOTHING_LIVE;
  const problems = liveProblems(after);
  for (const { at, message } of problems) {
    const entry = after[at[0]]?.[at[1]];
    findings.refuse(
      `${at[0].slice(0, -1)} ${entry && 'key' in entry ? entry.key : (entry?.name ?? '')}`,
      message,
    );
  }
  const changes = changesBetween(entriesOf(before), entriesOf(after));
  if (problems.length > 0 || (changes.length + entriesOf(after).length === 0 && !plan.previous?.live)) {
    return { changes: [], operations: [], inverses: [], record: {} };
  }

  const look = await lookAtKernel(system, [before, after]);
  const situation = { ...occasion, before, after, record, look };
  const modules = planModules(situation);
  const values = planValues(situation, modules);
  const changed = new Set(changes.map(changeKey));
  const strayed = compare(before, look, record)
    .strayed.map(({ kind, name }): Change => ({ kind, name, change: 'modified', drift: true }))
    .filter((change) => !changed.has(changeKey(change)) && changed.add(changeKey(change)));
  const { configDigest } = plan.next;
  const checked = after.checks?.length
    ? [...record.checked.filter((digest) => digest !== configDigest), configDigest].slice(-MAX_CHECKED)
    : record.checked;
  return {
    changes: [...changes, ...strayed],
    // A module may bring the keys.
    operations: [...modules.operations, ...values.operations],
    inverses: [...modules.inverses, ...values.inverses],
    record: { live: { ...modules.record, ...values.record, checked } },
  };
}

function entriesOf({ sysctls = [], modules = [], checks = [] }: Extras): Statement[] {
  return [
    ...sysctls.map(({ key, value }): Statement => ({ kind: 'sysctl', name: key, says: value })),
    ...modules.map(({ name, state, parameters }): Statement => ({
      kind: 'module',
      name,
      says: [state, { ...parameters }],
    })),
    ...checks.map(({ name, command, timeoutSeconds }): Statement => ({
      kind: 'check',
      name,
      says: [command, timeoutSeconds],
    })),
  ];
}
