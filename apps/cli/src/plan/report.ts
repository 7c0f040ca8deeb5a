import { decideDisruption, type Disruption, levelOf } from '@hostkeel/disruption';
import { plural, printable } from '@hostkeel/host-model';
import type { PlanReport } from '@hostkeel/overview';
import { describePlatform } from '../node/choose-node.js';
import type { PoolPlan } from './pool-plan.js';
import { CANNOT_BE_UNDONE, describeChange, describeRefusals, describeRule, describeTotal } from './words.js';

const DISRUPTIONS = { None: 'none', Restart: 'restart', Drain: 'drain', Reboot: 'drain' } as const;

export function disruptionOf(cost: Disruption): PlanReport['disruption'] {
  return DISRUPTIONS[levelOf(cost)];
}

/** A plan in the words that every format shows. Nothing in it is secret, and it is not yet escaped for any markup. */
export function reportOf(plan: PoolPlan): PlanReport {
  const { changes, context, platform, notes = [] } = plan;
  return {
    pool: printable(plan.name),
    from: printable(plan.from),
    to: printable(plan.to),
    changes: changes.map((change) => ({
      kind: change.kind,
      name: printable(change.name),
      change: change.change,
      source: change.source && printable(change.source),
      ...describeRule(change, context),
      lines: describeChange(change),
    })),
    disruption: disruptionOf(decideDisruption(changes, context)),
    total: changes.length > 0 ? `${plural(changes.length, 'change')}. ${describeTotal(plan)}` : 'No changes.',
    notes: [...(platform ? [`Planned for ${describePlatform(platform)}.`] : []), ...notes],
    warnings: [
      ...(changes.some(({ kind }) => kind === 'upgrade') ? [CANNOT_BE_UNDONE] : []),
      ...describeRefusals(plan),
    ],
  };
}
