import { type AnswerGroup, listedName, MAX_PLAN_CONFIG_LENGTH, PLAN_SECONDS } from '@hostkeel/api';
import { printable } from '@hostkeel/host-model';
import type { KubeClient } from '@hostkeel/kube';
import { packConfig } from '@hostkeel/render';
import { unanswered, withAnswers } from '@hostkeel/rollout';
import type { Io } from '../../command.js';
import type { Inputs } from '../../input/inputs.js';
import type { Comparison, PoolForecast } from '../cluster-pool.js';
import type { PoolPlan } from '../pool-plan.js';
import { askNodes, type Question } from './ask.js';
import { describeAnswers } from './describe.js';

const OUTCOMES: readonly AnswerGroup['outcome'][] = ['Prepared', 'Refused', 'Unanswered'];

interface Asking {
  forecasts: readonly PoolForecast[];
  comparison: Comparison;
  inputs: Inputs;
  timeout?: number;
}

/** Adds to each pool's plan what its nodes say, as lines and as JSON. */
export async function withNodeAnswers(
  kube: KubeClient,
  plans: readonly PoolPlan[],
  asking: Asking,
  io: Io,
): Promise<PoolPlan[]> {
  const questions = asking.forecasts.flatMap((forecast) => questionFor(forecast, asking) ?? []);
  const finished = await askNodes(kube, questions, io);
  return plans.map((plan) => {
    const forecast = asking.forecasts.find(({ name }) => name === plan.name);
    const given = finished.find(({ spec }) => spec.pool === plan.name)?.status?.groups ?? [];
    const members = asking.comparison.cluster.nodes && forecast?.groups.flatMap(({ nodes }) => nodes);
    const answers = arrange(
      given,
      members?.map(({ name }) => name),
      forecast?.destination ? 'NotInPool' : 'ImageNotBuilt',
    );
    return {
      ...plan,
      answers,
      notes: [...(plan.notes ?? []), ...describeAnswers(answers)],
      extra: { ...plan.extra, answers: answers.map(({ id, ...group }) => group) },
    };
  });
}

/** None for a pool that does not exist yet, or whose image does not. */
function questionFor(
  { name, destination, context }: PoolForecast,
  { comparison, inputs, timeout = PLAN_SECONDS.usual }: Asking,
): Question | undefined {
  if (!destination || !comparison.cluster.pools.some(({ metadata }) => metadata.name === name))
    return undefined;
  const config = packConfig(destination);
  if (config.length > MAX_PLAN_CONFIG_LENGTH) {
    throw new Error(
      printable(
        `pool ${name}: the packed config is ${config.length} bytes, over the NodePlan size limit of 768 KiB (${MAX_PLAN_CONFIG_LENGTH} bytes); leave out --nodes, or give large files an https source`,
      ),
    );
  }
  return {
    pool: name,
    config,
    timeoutSeconds: Math.ceil(timeout),
    // What the files do not propose is left to the cluster, which this user may be unable to read.
    ...(inputs.configuration && { nodeDisruptionPolicy: context.policy ?? {} }),
    ...(inputs.rolloutPolicies.length + inputs.pools.length > 0 && { presets: [...(context.presets ?? [])] }),
  };
}

/**
 * Sorts the groups, the largest of each outcome first. `members` are the pool's nodes after the change, if they
 * are known: one that would leave is dropped, and one that was not asked gets the `excuse`.
 */
export function arrange(
  groups: readonly AnswerGroup[],
  members: readonly string[] | undefined,
  excuse: 'NotInPool' | 'ImageNotBuilt',
): AnswerGroup[] {
  const names = members && new Map(members.map((name) => [listedName(name), name]));
  const asked = new Set(groups.flatMap(({ nodes }) => nodes));
  const answer = unanswered(excuse);
  const others = [...(names?.keys() ?? [])].filter((node) => !asked.has(node));
  return withAnswers(
    groups,
    others.map((node) => [node, answer]),
  )
    .map((group) => ({
      ...group,
      nodes: group.nodes.flatMap((node) => (names ? (names.get(node) ?? []) : node)).sort(),
    }))
    .filter(({ nodes }) => nodes.length > 0)
    .sort(
      (a, b) =>
        OUTCOMES.indexOf(a.outcome) - OUTCOMES.indexOf(b.outcome) ||
        b.nodes.length - a.nodes.length ||
        ((a.nodes[0] ?? '') < (b.nodes[0] ?? '') ? -1 : 1),
    );
}
