import { openObject } from '@hostkeel/host-model';
import * as z from 'zod';
import { condition } from '../conditions.js';
import { keyedBy, type KubeObject, observedGeneration, STATUS_DEFAULT } from '../meta.js';
import { HOSTKEEL_GROUP } from '../names.js';
import { nodeCount } from '../node-count.js';
import { AGE_COLUMN, conditionColumn, type CustomResource } from '../resource.js';
import { labelSelector, selectorMatcher } from '../selector.js';

/** What a change can cost a node, from least to most. */
export const DISRUPTION_LEVELS = ['None', 'Restart', 'Drain', 'Reboot'] as const;

/** Where Debian's and Ubuntu's packages ask for a reboot. */
export const DEFAULT_SENTINEL = '/run/reboot-required';

const window = z.object({
  days: z
    .array(z.string())
    .optional()
    .describe('The days on which it opens, such as Sat or Mon-Fri. Every day if absent.'),
  start: z.string().describe('HH:MM.'),
  end: z.string().describe('HH:MM. One that is not after the start is on the next day.'),
  timeZone: z.string().optional().describe('An IANA name such as Europe/Berlin. UTC if absent.'),
});

const canaryStep = z.object({
  nodes: nodeCount('How many nodes of the pool, in all, have the config after this step.'),
  soak: z.string().optional().describe('How long they must then stay healthy.'),
});

const prometheus = z.object({
  url: z.string().describe('The base URL of Prometheus.'),
  query: z
    .string()
    .describe('An instant query, written as for an alert: the rollout holds while it returns any series.'),
});

const podRule = z.enum(['Evict', 'Wait']);

const drainSettings = z
  .object({
    timeout: z.string().describe('How long a drain may take. 1h if absent.'),
    onTimeout: z
      .enum(['Wait', 'Fail', 'Force'])
      .describe(
        'Wait (default) stalls the pool and keeps trying; Fail gives the node back; Force deletes the pods.',
      ),
    gracePeriod: z.string().describe("Replaces each pod's own termination grace period."),
    barePods: podRule.describe('Pods with no controller, which nothing recreates. Evict if absent.'),
    emptyDirPods: podRule.describe('Pods with emptyDir volumes, whose data is lost. Evict if absent.'),
  })
  .partial();
export type DrainSettings = z.infer<typeof drainSettings>;

export const rolloutPolicySpec = z
  .object({
    pools: z.array(z.string()).describe('Pools by name.'),
    poolSelector: labelSelector.describe('Pools by label, in addition.'),
    order: z
      .array(z.string())
      .describe('Each of these pools waits for those before it. Any other waits for them all.'),
    maxUnavailable: nodeCount(
      "One budget for all the policy's pools. A pool's own maxUnavailable still holds.",
    ),
    maxUnavailableWithoutDrain: nodeCount('A separate budget for changes that need no drain.'),
    topologyKey: z
      .string()
      .describe('A node label. Only nodes that share its value update at the same time.'),
    skipUnavailable: z
      .int()
      .min(0)
      .describe('How many nodes that are already unavailable each pool may leave behind.'),
    maxDisruption: z
      .enum(DISRUPTION_LEVELS)
      .describe('A node whose real change costs more waits for approval.'),
    onFailure: z
      .enum(['Halt', 'Rollback'])
      .describe('Halt (default) stops the pool; Rollback returns it to its last good config.'),
    canary: z.array(canaryStep).describe('Steps to take before the rest of a pool.'),
    windows: z.array(window).describe('Nodes start only within one of these.'),
    requireApproval: z.boolean().describe('Each new target waits for "hostkeel rollout approve".'),
    waitForWorkloads: z
      .boolean()
      .describe('The next node waits until the evicted workloads are ready again.'),
    prometheus,
    gates: openObject({}).describe("Settings for other gate plugins, by the gate's name."),
    drain: drainSettings,
    guard: z.object({ deadline: z.string().describe('How long a change may stay uncommitted on a node.') }),
    drift: z.object({ repair: z.boolean().describe('Whether agents put drift right.') }),
    reboots: z
      .object({
        sentinel: z.boolean().describe('Whether a node is rebooted when its host has the sentinel file.'),
        sentinelPath: z.string().describe(`That file. ${DEFAULT_SENTINEL} if absent.`),
      })
      .partial(),
    presets: z
      .array(z.string())
      .describe('Ready-made disruption rules to turn on, such as sysctl or chrony.'),
  })
  .partial();
export type RolloutPolicySpec = z.infer<typeof rolloutPolicySpec>;

const status = z
  .object({
    observedGeneration,
    pools: z.array(z.string()).describe('The pools that it selects.'),
    conditions: z.array(condition).meta(keyedBy('type')),
  })
  .partial();
export type RolloutPolicyStatus = z.infer<typeof status>;

const schema = z
  .object({ spec: rolloutPolicySpec, status: status.optional().meta(STATUS_DEFAULT) })
  .describe('When, how fast and at what cost some pools update.');
export type RolloutPolicy = KubeObject & z.infer<typeof schema>;

export function policySelects({ spec }: RolloutPolicy, { metadata }: KubeObject): boolean {
  return spec.pools?.includes(metadata.name) === true || selectorMatcher(spec.poolSelector)(metadata.labels);
}

export const RolloutPolicies: CustomResource<RolloutPolicy> = {
  group: HOSTKEEL_GROUP,
  version: 'v1alpha1',
  kind: 'RolloutPolicy',
  plural: 'rolloutpolicies',
  schema,
  columns: [{ name: 'Pools', jsonPath: '.status.pools' }, conditionColumn('Ready'), AGE_COLUMN],
};
