import { openObject } from '@hostkeel/host-model';
import * as z from 'zod';
import { condition } from '../conditions.js';
import { keyedBy, type KubeObject, observedGeneration, STATUS_DEFAULT, subdomain } from '../meta.js';
import { HOSTKEEL_GROUP, NAMESPACE } from '../names.js';
import { AGE_COLUMN, conditionColumn, type CustomResource } from '../resource.js';

export const SCC_MODES = ['Tolerant', 'VolumesOnly', 'Strict'] as const;
export type SccMode = (typeof SCC_MODES)[number];

export const sccBaselineSpec = z
  .object({
    manifests: z
      .array(openObject({}))
      .describe('The desired SecurityContextConstraints. One that is invalid stalls only itself.'),
    configMaps: z
      .array(
        z.object({
          name: subdomain,
          key: z.string().optional().describe('Only this key. By default all are read.'),
        }),
      )
      .describe(`ConfigMaps in the namespace ${NAMESPACE} that hold more of them, as YAML or JSON.`),
    mode: z.enum(SCC_MODES).meta({
      default: 'VolumesOnly',
      description:
        'Tolerant joins lists and enforces the rest. VolumesOnly adds missing volumes and reports the rest. Strict enforces everything.',
    }),
    onModified: z.enum(['Warn', 'Block']).meta({
      default: 'Warn',
      description: 'Warn gives an event, a log line and a metric. Block also sets Upgradeable to False.',
    }),
    allowLockout: z
      .array(z.string())
      .describe('The SCCs that Strict may change though that locks running pods out. "*" is all.'),
  })
  .partial();

const difference = z.object({
  field: z.string(),
  desired: z.string().describe("The manifest's value, as JSON."),
  live: z.string().describe("The cluster's value, as JSON."),
});
export type SccDifference = z.infer<typeof difference>;

const sccStatus = z.object({
  name: z.string(),
  state: z.enum([
    'InSync',
    'Modified',
    'Missing',
    'HeldBack',
    'Invalid',
    'Refused',
    'Contested',
    'Deleting',
    'Deleted',
    'Reappeared',
  ]),
  message: z.string().optional(),
  modifiedFields: z.array(difference).optional().describe('What differs from the manifest, and stays so.'),
  deletionPending: z.boolean().optional().describe('Its manifest asks for deletion, and it is still there.'),
  deletedUid: z.string().optional().describe('Set once the SCC is being deleted, or was found gone.'),
});
export type SccStatus = z.infer<typeof sccStatus>;

const overwrite = z.object({
  name: z.string(),
  time: z.string().meta({ format: 'date-time' }),
  resourceVersion: z.string().describe('The version of the SCC that was replaced.'),
  fields: z.array(difference),
});
export type SccOverwrite = z.infer<typeof overwrite>;

const status = z
  .object({
    observedGeneration,
    conditions: z.array(condition).meta(keyedBy('type')),
    sccs: z.array(sccStatus).meta(keyedBy('name')),
    overwritten: z.array(overwrite).describe('What the latest writes replaced, newest first.'),
  })
  .partial();
export type SccBaselineStatus = z.infer<typeof status>;

const schema = z
  .object({ spec: sccBaselineSpec, status: status.optional().meta(STATUS_DEFAULT) })
  .describe('Names the SecurityContextConstraints that should exist, and how firmly to keep them so.');
export type SccBaseline = KubeObject & z.infer<typeof schema>;

export const SccBaselines: CustomResource<SccBaseline> = {
  group: HOSTKEEL_GROUP,
  version: 'v1alpha1',
  kind: 'SCCBaseline',
  plural: 'sccbaselines',
  schema,
  columns: [
    { name: 'Mode', jsonPath: '.spec.mode' },
    conditionColumn('Ready'),
    conditionColumn('Modified'),
    conditionColumn('Upgradeable'),
    { name: 'Message', jsonPath: '.status.conditions[?(@.type=="Ready")].message' },
    AGE_COLUMN,
  ],
};
