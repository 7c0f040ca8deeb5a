import { createHash } from 'node:crypto';
import * as z from 'zod';
import { condition } from '../conditions.js';
import { keyedBy, type KubeObject, observedGeneration, STATUS_DEFAULT } from '../meta.js';
import { HOSTKEEL_GROUP } from '../names.js';
import { AGE_COLUMN, conditionColumn, type CustomResource } from '../resource.js';
import { machineConfigurationSpec } from './machine-configuration.js';

/** Half of what etcd takes of one object. The other half is for the answers. */
export const MAX_PLAN_CONFIG_LENGTH = 768 * 1024;
export const PLAN_SECONDS = { usual: 600, most: 3600, kept: 60 } as const;
const LONGEST_LISTED = 63;

const spec = z.object({
  pool: z.string().min(1).max(253).describe('The pool whose nodes are asked.'),
  config: z
    .string()
    .max(MAX_PLAN_CONFIG_LENGTH)
    .describe("The pool's proposed rendered config: JSON, compressed with gzip, in base64."),
  nodeDisruptionPolicy: machineConfigurationSpec.shape.nodeDisruptionPolicy.describe(
    "Rules to cost the changes by, in place of the MachineConfiguration's.",
  ),
  presets: z
    .array(z.string().max(63))
    .max(100)
    .optional()
    .describe("Presets to cost the changes by, in place of those of the pool's RolloutPolicy."),
  timeoutSeconds: z
    .int()
    .min(1)
    .max(PLAN_SECONDS.most)
    .optional()
    .meta({ default: PLAN_SECONDS.usual, description: 'How long after its creation nodes are asked.' }),
  ttlSecondsAfterFinished: z
    .int()
    .min(0)
    .max(PLAN_SECONDS.most)
    .optional()
    .meta({ default: PLAN_SECONDS.kept, description: 'How long it is kept once it has finished.' }),
});

const group = z.object({
  id: z.string().describe('A digest of what the nodes have in common.'),
  outcome: z.enum(['Prepared', 'Refused', 'Unanswered']),
  reason: z.string().optional().describe('Why the nodes did not answer, as a stable word.'),
  message: z.string().optional(),
  drain: z.boolean().optional(),
  mayReboot: z.boolean().optional().describe('The host may ask for a reboot after its upgrade.'),
  actions: z.array(z.object({ type: z.string(), serviceName: z.string().optional() })).optional(),
  changes: z
    .array(
      z.object({
        kind: z.string(),
        name: z.string(),
        change: z.enum(['added', 'modified', 'removed']),
        drift: z.boolean().optional().describe('It only puts right what has strayed.'),
        assumed: z.boolean().optional().describe("The host's file is private, and was not compared."),
      }),
    )
    .optional(),
  warnings: z.array(z.string()).optional().describe('The first few things that the nodes warn of.'),
  moreChanges: z.int().optional().describe('How many changes are left out of the list.'),
  mixed: z.boolean().optional().describe('The nodes differ, but the object has no room to say how.'),
  nodes: z.array(z.string()),
});
export type AnswerGroup = z.infer<typeof group>;

const status = z
  .object({
    observedGeneration,
    conditions: z.array(condition).meta(keyedBy('type')),
    unheard: z.array(z.string()).describe('Nodes to ask whose agent no replica has found yet.'),
    pending: z.array(z.string()).describe('The other nodes that are still to answer.'),
    groups: z.array(group).describe('The nodes that gave the same answer. It holds no contents.'),
    finishedAt: z.string().meta({ format: 'date-time' }),
  })
  .partial();
export type NodePlanStatus = z.infer<typeof status>;

const schema = z
  .object({ spec, status: status.optional().meta(STATUS_DEFAULT) })
  .describe("Asks a pool's nodes what a config would change. Nothing is applied.");
export type NodePlan = KubeObject & z.infer<typeof schema>;

export const NodePlans: CustomResource<NodePlan> = {
  group: HOSTKEEL_GROUP,
  version: 'v1alpha1',
  kind: 'NodePlan',
  plural: 'nodeplans',
  schema,
  rules: [{ rule: 'self.spec == oldSelf.spec', message: 'a NodePlan is immutable; create another' }],
  columns: [
    { name: 'Pool', jsonPath: '.spec.pool' },
    conditionColumn('Ready'),
    { name: 'Message', jsonPath: '.status.conditions[?(@.type=="Ready")].message' },
    AGE_COLUMN,
  ],
};

/** A node as a NodePlan lists it. 5,000 of the longest names would not fit. */
export function listedName(node: string): string {
  if (node.length <= LONGEST_LISTED) return node;
  const digest = createHash('sha256').update(node).digest('hex').slice(0, 20);
  return `${node.slice(0, LONGEST_LISTED - digest.length - 1)}~${digest}`;
}

/** When the asking ends, in milliseconds since the epoch. */
export function planDeadline({ metadata, spec }: NodePlan): number {
  // The creation time is cut to whole seconds.
  return (
    Date.parse(metadata.creationTimestamp ?? '') + ((spec.timeoutSeconds ?? PLAN_SECONDS.usual) + 1) * 1000
  );
}

/** The listed names of the nodes that are being asked. */
export function awaitedNodes({ status }: NodePlan): Set<string> {
  return new Set([...(status?.unheard ?? []), ...(status?.pending ?? [])]);
}
