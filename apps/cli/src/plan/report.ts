import { DISRUPTION_LEVELS } from '@hostkeel/api';
import { type Disruption, explainChange, levelOf } from '@hostkeel/disruption';
import { hidePasswords, plural, printable, reboots } from '@hostkeel/host-model';
import type { PlanReport } from '@hostkeel/overview';
import { describePlatform } from '../node/choose-node.js';
import { highestCost } from './payers.js';
import type { PoolPlan } from './pool-plan.js';
import { showValue } from './showable.js';
import {
  CANNOT_BE_UNDONE,
  describeChange,
  describeNodes,
  describeReach,
  describeRefusals,
  describeRule,
  describeTotal,
} from './words.js';

const DISRUPTIONS = { None: 'none', Restart: 'restart', Drain: 'drain', Reboot: 'drain' } as const;

export function disruptionOf(cost: Disruption): PlanReport['disruption'] {
  return DISRUPTIONS[levelOf(cost)];
}

/** A plan in the words that every format shows. Nothing in it is secret, and it is not yet escaped for any markup. */
export function reportOf(plan: PoolPlan): PlanReport {
  const { changes, context, platform, notes = [] } = plan;
  const cost = highestCost(plan);
  return {
    pool: printable(plan.name),
    from: printable(plan.from),
    to: printable(plan.to),
    changes: changes.map((change) => ({
      kind: change.kind,
      name: showValue(change.name),
      change: change.change,
      source: change.source && printable(change.source),
      ...describeRule(change, context),
      level: DISRUPTION_LEVELS.indexOf(levelOf(explainChange(change, context).disruption)),
      reach: describeReach(change),
      lines: describeChange(change),
    })),
    disruption: disruptionOf(cost),
    reboot: reboots(cost.actions) ? 'certain' : cost.mayReboot ? 'possible' : undefined,
    total: changes.length > 0 ? `${plural(changes.length, 'change')}. ${describeTotal(plan)}` : 'No changes.',
    notes: [...(platform ? [`Planned for ${describePlatform(platform)}.`] : []), ...notes].map((note) =>
      printable(hidePasswords(note)),
    ),
    warnings: [
      ...(changes.some(({ kind }) => kind === 'upgrade') ? [CANNOT_BE_UNDONE] : []),
      ...describeRefusals(plan),
      ...describeMissingAnswers(plan),
    ],
  };
}

function describeMissingAnswers({ answers = [] }: PoolPlan): string[] {
  return Object.entries({ Refused: 'would refuse this change', Unanswered: 'gave no answer' }).flatMap(
    ([outcome, verb]) => {
      const nodes = answers.filter((group) => group.outcome === outcome).flatMap((group) => group.nodes);
      return nodes.length > 0 ? `${describeNodes(nodes)} ${verb}.` : [];
    },
  );
}
