import * as z from 'zod';
import { condition } from '../conditions.js';
import { keyedBy, type KubeObject, observedGeneration, STATUS_DEFAULT, subdomain } from '../meta.js';
import { MACHINE_CONFIG_GROUP } from '../names.js';
import { AGE_COLUMN, conditionColumn, type CustomResource } from '../resource.js';

/** Stands for a required name that is not known yet. */
export const NOT_YET_SET = 'not-yet-set';

export const drift = z.object({ path: z.string(), problem: z.string() });

const status = z
  .object({
    observedGeneration,
    configVersion: z.object({ current: subdomain.optional(), desired: subdomain }),
    drift: z.array(drift).describe('The first paths at which the host has strayed from its config.'),
    unmet: z
      .array(z.string())
      .describe(
        'The first things that the config asks for and the running kernel does not do yet, such as a blocked module that stays loaded.',
      ),
    lastError: z
      .object({
        time: z.string().meta({ format: 'date-time' }),
        config: z.string().optional().describe('The rendered config that the node was to take.'),
        message: z.string(),
      })
      .describe('The latest refusal or failure. It stays after the node has recovered.'),
    conditions: z.array(condition).max(20).meta(keyedBy('type')),
  })
  .partial();
export type MachineConfigNodeStatus = z.infer<typeof status>;

const schema = z
  .object({
    spec: z.object({
      node: z.object({ name: subdomain }),
      pool: z.object({ name: subdomain }),
      configVersion: z.object({ desired: subdomain }),
    }),
    status: status.optional().meta(STATUS_DEFAULT),
  })
  .describe("A report of one node's progress. Editing it does not steer the node.");
export type MachineConfigNode = KubeObject & z.infer<typeof schema>;

const wideColumns = [
  conditionColumn('UpdatePrepared'),
  conditionColumn('UpdateExecuted'),
  conditionColumn('UpdatePostActionComplete'),
  conditionColumn('UpdateComplete'),
  conditionColumn('Resumed'),
  conditionColumn('AppliedFilesAndOS', 'UpdatedFilesAndOS'),
  conditionColumn('Cordoned', 'CordonedNode'),
  conditionColumn('Drained', 'DrainedNode'),
  conditionColumn('RebootedNode'),
  conditionColumn('Uncordoned', 'UncordonedNode'),
];

export const MachineConfigNodes: CustomResource<MachineConfigNode> = {
  group: MACHINE_CONFIG_GROUP,
  version: 'v1',
  kind: 'MachineConfigNode',
  plural: 'machineconfignodes',
  schema,
  rules: [
    { rule: 'self.metadata.name == self.spec.node.name', message: 'spec.node.name must equal metadata.name' },
  ],
  columns: [
    { name: 'PoolName', jsonPath: '.spec.pool.name' },
    { name: 'DesiredConfig', jsonPath: '.spec.configVersion.desired' },
    { name: 'CurrentConfig', jsonPath: '.status.configVersion.current' },
    conditionColumn('Updated'),
    AGE_COLUMN,
    ...wideColumns.map((column) => ({ ...column, wide: true })),
  ],
};
