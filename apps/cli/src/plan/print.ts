import type { Io } from '../command.js';
import { toHtml } from './formats/html.js';
import { plansJson } from './formats/json.js';
import { toMarkdown } from './formats/markdown.js';
import { NO_POOL } from './formats/summary.js';
import { poolText } from './formats/text.js';
import type { PoolPlan } from './pool-plan.js';
import { reportOf } from './report.js';
import { describeRefusals } from './words.js';

export const FORMATS = ['text', 'json', 'markdown', 'html'];

/** Prints plans in one of the FORMATS, with the cost that a rollout would decide on. */
export function printPlan(plans: readonly PoolPlan[], output: string, io: Io): void {
  io.out(format(plans, output, io));
  for (const refusal of plans.flatMap(describeRefusals)) io.err(`warning: ${refusal}\n`);
}

function format(plans: readonly PoolPlan[], output: string, io: Io): string {
  if (output === 'json') return plansJson(plans);
  const reports = plans.map(reportOf);
  if (output === 'markdown') return toMarkdown(reports);
  if (output === 'html') return toHtml(reports);
  return reports.length > 0
    ? reports.map((report) => poolText(report, io.paintOut)).join('\n')
    : `${NO_POOL}\n`;
}
