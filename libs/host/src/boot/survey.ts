import type { Tree } from '../disk/tree.js';
import type { KernelSurvey } from '../live/survey.js';
import type { OsTools } from '../system/back-ends.js';
import { missingFrom } from './decide.js';
import { count, minus, runningArguments } from './lists.js';
import { findServing } from './serving.js';

/** Compares the boot configuration and the running kernel with the committed arguments. */
export async function surveyArguments(
  tree: Tree,
  tools: OsTools,
  backEnd: string,
  wanted: readonly string[],
): Promise<KernelSurvey> {
  const serving = await findServing(tools, backEnd);
  if (typeof serving === 'string')
    return { drift: [], unmet: [`the kernel arguments of the next boot are unknown (${serving})`] };
  const { boot } = serving;
  const missing = missingFrom(boot, wanted);
  const unbootable = minus(wanted, boot.next);
  const running = runningArguments(tree);
  return {
    drift: missing.map((name) => ({
      path: unbootable.includes(name) ? boot.place : (boot.sources?.place ?? boot.place),
      problem: `lacks ${name} (kernel argument)`,
    })),
    unmet: [...new Set(wanted)]
      .filter((name) => count(running, name) === 0 && !missing.includes(name))
      .map((name) => `kernel argument ${name} is not in effect until the next reboot`),
  };
}
