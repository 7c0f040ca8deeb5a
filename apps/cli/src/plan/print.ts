import { type Io, toJson } from '../command.js';
import { poolJson } from './json.js';
import type { PoolPlan } from './pool-plan.js';
import { reportOf } from './report.js';
import { poolText } from './text.js';
import { describeRefusals } from './words.js';

export type { PlannedChange, PoolPlan } from './pool-plan.js';
export { describeCost } from './words.js';

/** Prints plans, as text or as JSON, with the cost that a rollout would decide on. */
export function printPlan(plans: readonly PoolPlan[], output: string, io: Io): void {
  io.out(
    output === 'json'
      ? toJson({ pools: plans.map(poolJson) })
      : plans.map((plan) => poolText(reportOf(plan), io.paintOut)).join('\n'),
  );
  for (const refusal of plans.flatMap(describeRefusals)) io.err(`warning: ${refusal}\n`);
}
