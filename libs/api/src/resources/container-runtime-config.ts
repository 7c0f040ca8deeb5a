import * as z from 'zod';
import type { KubeObject } from '../meta.js';
import { MACHINE_CONFIG_GROUP } from '../names.js';
import type { CustomResource } from '../resource.js';
import { labelSelector } from '../selector.js';
import { GENERATED_COLUMNS, generatedStatus } from './generator-status.js';

const quantity = (description: string): z.ZodType<number | string> =>
  z.union([z.int(), z.string()]).meta({ 'x-kubernetes-int-or-string': true, description });

const store = z.object({
  path: z
    .string()
    .min(1)
    .max(256)
    .regex(
      /^(\/[a-zA-Z0-9._-]+)+\/?$/,
      'must be an absolute path of letters, digits, ".", "_" and "-", with no "//"',
    ),
});
const stores = (most: number, description: string): z.ZodArray<typeof store> =>
  z.array(store).min(1).max(most).describe(description);

export const RUNTIME_LOG_LEVELS = ['fatal', 'panic', 'error', 'warn', 'info', 'debug', 'trace'] as const;

const runtimeSettings = z
  .object({
    logLevel: z.string().describe(`How much the runtime logs: ${RUNTIME_LOG_LEVELS.join(', ')}.`),
    pidsLimit: z.int().describe('The most processes in a container: 0, or at least 20. CRI-O only.'),
    logSizeMax: quantity(
      "The largest size of a container's log: at least 8Ki, or negative for none. CRI-O only.",
    ),
    defaultRuntime: z
      .enum(['crun', 'runc'])
      .describe('What runs a pod that names no RuntimeClass. crun is for CRI-O only.'),
    overlaySize: quantity(
      "The largest size of a container's writable layer. CRI-O only, on XFS with project quotas.",
    ),
    additionalLayerStores: stores(5, 'Read-only stores of layers, for lazy pulling. CRI-O only.'),
    additionalImageStores: stores(10, 'Read-only stores of images. CRI-O only.'),
    additionalArtifactStores: stores(10, 'Read-only stores of OCI artifacts. CRI-O only.'),
    containerGomaxprocsBehavior: z
      .enum(['Autosize', 'Disabled'])
      .describe('OpenShift only; stored, and without effect.'),
  })
  .partial();
export type RuntimeSettings = z.infer<typeof runtimeSettings>;

export const containerRuntimeConfigSpec = z.object({
  machineConfigPoolSelector: labelSelector.optional().describe('Chooses pools by their labels.'),
  containerRuntimeConfig: runtimeSettings,
});

const containerRuntimeConfigSchema = z
  .object({ spec: containerRuntimeConfigSpec, status: generatedStatus })
  .describe('Settings of CRI-O or containerd. A node refuses one that its runtime lacks.');
export type ContainerRuntimeConfig = KubeObject & z.infer<typeof containerRuntimeConfigSchema>;

export const ContainerRuntimeConfigs: CustomResource<ContainerRuntimeConfig> = {
  group: MACHINE_CONFIG_GROUP,
  version: 'v1',
  kind: 'ContainerRuntimeConfig',
  plural: 'containerruntimeconfigs',
  shortNames: ['ctrcfg'],
  schema: containerRuntimeConfigSchema,
  columns: GENERATED_COLUMNS,
};
