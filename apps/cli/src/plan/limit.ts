import { type DisruptionLevel, exceeds, explainChange } from '@hostkeel/disruption';
import { plural, printable } from '@hostkeel/host-model';
import { payersOf } from './payers.js';
import type { Payer, PoolPlan } from './pool-plan.js';
import { showValue } from './showable.js';
import { describeCost, describeNodes, describeReach, markOf } from './words.js';

export const LIMITS = { none: 'None', restart: 'Restart', drain: 'Drain' } as const;
export type Limit = keyof typeof LIMITS;

/** The lines that say who would pay more than the limit, and for what. None if nobody would. */
export function describeExcess(plan: PoolPlan, limit: Limit): string[] {
  const level = LIMITS[limit];
  return payersOf(plan)
    .filter(({ cost }) => exceeds(cost, level))
    .flatMap((payer) => {
      const who = payer.nodes.length > 0 ? ` on ${describeNodes(payer.nodes)}` : '';
      return [
        printable(`pool ${plan.name} exceeds --max-disruption ${limit}${who}: ${describeCost(payer.cost)}`),
        ...causesOf(payer, level).map((cause) => `  ${cause}`),
      ];
    });
}

function causesOf({ forecast, answer }: Payer, level: DisruptionLevel): string[] {
  if (answer) {
    // A node gives the cost of all its changes together.
    const { changes = [], moreChanges } = answer;
    return [
      'by their own answer, for these changes together:',
      ...changes.filter(({ drift }) => !drift).map((change) => `${markOf(change)} ${showValue(change.name)}`),
      ...(moreChanges ? [`and ${plural(moreChanges, 'more change')}`] : []),
      ...(answer.mixed ? ['too many different changes to list'] : []),
    ];
  }
  if (!forecast) return ['their rendered config has been deleted, so a reboot is assumed'];
  return forecast.changes.flatMap((change) => {
    const { disruption } = explainChange(change, forecast.context);
    if (!exceeds(disruption, level)) return [];
    const source = change.source ? ` (${printable(change.source)})` : '';
    const cost = [describeCost(disruption), ...describeReach(change)].join('; ');
    return `${markOf(change)} ${showValue(change.name)}${source}: ${cost}`;
  });
}
