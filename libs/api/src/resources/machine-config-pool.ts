import * as z from 'zod';
import { condition } from '../conditions.js';
import {
  keyedBy,
  type KubeObject,
  objectReference,
  observedGeneration,
  STATUS_DEFAULT,
  subdomain,
} from '../meta.js';
import { MACHINE_CONFIG_GROUP } from '../names.js';
import { nodeCount } from '../node-count.js';
import { AGE_COLUMN, conditionColumn, type CustomResource } from '../resource.js';
import { labelSelector } from '../selector.js';

const configuration = objectReference.extend({
  source: z.array(objectReference).optional().describe('The MachineConfigs that it merges, in order.'),
});

export const machineConfigPoolSpec = z
  .object({
    machineConfigSelector: labelSelector.describe('The MachineConfigs to merge. Absent selects none.'),
    nodeSelector: labelSelector.describe('The nodes of the pool. Absent selects none.'),
    paused: z.boolean().describe('No further node starts to update. Rendering continues.'),
    maxUnavailable: nodeCount(
      'How many nodes may be out of service: a count, or a percentage rounded down. At least 1.',
    ),
    configuration: configuration.describe('The rendered config to reach. config-renderer writes it.'),
    pinnedImageSets: z
      .array(z.object({ name: subdomain }))
      .max(100)
      .meta({ ...keyedBy('name'), description: 'OpenShift only; ignored.' }),
    osImageStream: z.object({ name: subdomain }).describe('OpenShift only; ignored.'),
  })
  .partial();

const historyEntry = z.object({
  config: z.string(),
  result: z.enum(['InProgress', 'Completed', 'Superseded', 'RolledBack']),
  started: z.string().meta({ format: 'date-time' }),
  ended: z.string().optional().meta({ format: 'date-time' }),
});
export type HistoryEntry = z.infer<typeof historyEntry>;

const status = z
  .object({
    observedGeneration,
    configuration: configuration.describe('The last rendered config that every node reached.'),
    machineCount: z.int().describe('Nodes in the pool.'),
    updatedMachineCount: z.int().describe('Nodes that are on the target.'),
    readyMachineCount: z.int().describe('Nodes that are on the target and ready.'),
    unavailableMachineCount: z.int().describe('Nodes that are updating, cordoned or not ready.'),
    degradedMachineCount: z.int().describe('Nodes that refused or failed an update.'),
    reboots: z
      .object({
        request: z.string().describe('The latest request for reboots that every node has been told of.'),
        earlier: z
          .array(z.string())
          .describe('The last requests before it. To name one again asks for nothing.'),
        pending: z.int().describe('Nodes that are still to reboot, for a request or a sentinel file.'),
        round: z.string().describe('Names those reboots, for an approval. Absent while there are none.'),
      })
      .partial(),
    history: z.array(historyEntry).describe('The latest targets, newest first.'),
    conditions: z.array(condition).meta(keyedBy('type')),
  })
  .partial();
export type MachineConfigPoolStatus = z.infer<typeof status>;

const schema = z
  .object({ spec: machineConfigPoolSpec, status: status.optional().meta(STATUS_DEFAULT) })
  .describe('A set of nodes that share one rendered config.');
export type MachineConfigPool = KubeObject & z.infer<typeof schema>;

export const MachineConfigPools: CustomResource<MachineConfigPool> = {
  group: MACHINE_CONFIG_GROUP,
  version: 'v1',
  kind: 'MachineConfigPool',
  plural: 'machineconfigpools',
  shortNames: ['mcp'],
  schema,
  columns: [
    { name: 'Config', jsonPath: '.status.configuration.name' },
    conditionColumn('Updated'),
    conditionColumn('Updating'),
    conditionColumn('Degraded'),
    { name: 'MachineCount', type: 'number', jsonPath: '.status.machineCount' },
    { name: 'ReadyMachineCount', type: 'number', jsonPath: '.status.readyMachineCount' },
    { name: 'UpdatedMachineCount', type: 'number', jsonPath: '.status.updatedMachineCount' },
    { name: 'DegradedMachineCount', type: 'number', jsonPath: '.status.degradedMachineCount' },
    AGE_COLUMN,
  ],
};
