import type { AnswerGroup } from '@hostkeel/api';
import { decideDisruption, type Disruption, exceeds, levelOf } from '@hostkeel/disruption';
import type { Action } from '@hostkeel/host-model';
import type { Payer, PoolPlan } from './pool-plan.js';

/** Who pays what. A node's own answer replaces the forecast for it; a refusal or silence does not. */
export function payersOf({ changes, context, payers, answers = [] }: PoolPlan): Payer[] {
  // Without a cluster, any node may have any labels, and so get every change.
  const forecasts = payers ?? [
    { cost: decideDisruption(changes, context), nodes: [], forecast: { changes, context } },
  ];
  const prepared = answers.filter(({ outcome }) => outcome === 'Prepared');
  // A mixed group does not tell all that its nodes would do.
  const exact = prepared.filter(({ mixed }) => !mixed);
  const answered = new Set(exact.flatMap(({ nodes }) => nodes));
  const allAnswered = exact.length > 0 && exact.length === answers.length;
  return [
    ...forecasts.flatMap((payer) => {
      if (payer.nodes.length === 0) return allAnswered ? [] : payer;
      const nodes = payer.nodes.filter((node) => !answered.has(node));
      return nodes.length > 0 ? { ...payer, nodes } : [];
    }),
    ...prepared.map((answer) => ({ cost: costOf(answer), nodes: answer.nodes, answer })),
  ];
}

export function costOf({ drain = false, actions = [], mayReboot }: AnswerGroup): Disruption {
  return { drain, actions: actions as Action[], mayReboot };
}

/** The most that any node pays. A certain reboot is more than a possible one. */
export function highestCost(plan: PoolPlan): Disruption {
  return payersOf(plan).reduce<Disruption>(
    (most, { cost }) =>
      exceeds(cost, levelOf(most)) || (most.mayReboot && levelOf(cost) === 'Reboot') ? cost : most,
    { drain: false, actions: [] },
  );
}
