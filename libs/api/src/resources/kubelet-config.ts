import { openObject } from '@hostkeel/host-model';
import * as z from 'zod';
import type { KubeObject } from '../meta.js';
import { MACHINE_CONFIG_GROUP } from '../names.js';
import type { CustomResource } from '../resource.js';
import { labelSelector } from '../selector.js';
import { GENERATED_COLUMNS, generatedStatus } from './generator-status.js';

const noOptions = z.object({}).nullable();
const tlsSecurityProfile = z
  .object({
    type: z.enum(['Old', 'Intermediate', 'Modern', 'Custom']),
    old: noOptions,
    intermediate: noOptions,
    modern: noOptions,
    custom: z
      .object({
        ciphers: z.array(z.string()).describe("By OpenSSL's names or IANA's."),
        minTLSVersion: z.enum(['VersionTLS10', 'VersionTLS11', 'VersionTLS12', 'VersionTLS13']),
      })
      .partial()
      .nullable(),
  })
  .partial();

const spec = z
  .object({
    machineConfigPoolSelector: labelSelector.describe('Chooses pools by their labels.'),
    kubeletConfig: openObject({}).describe('Fields of KubeletConfiguration (kubelet.config.k8s.io/v1beta1).'),
    logLevel: z.int32().min(0).max(10).describe("The kubelet's verbosity."),
    tlsSecurityProfile: tlsSecurityProfile.describe("The TLS versions and ciphers of the kubelet's server."),
    autoSizingReserved: z.boolean().describe('OpenShift only; true is refused.'),
    systemGomaxprocsBehavior: z
      .enum(['Autosize', 'Disabled'])
      .describe('OpenShift only; Autosize is refused.'),
  })
  .partial();

const kubeletConfigSchema = z
  .object({ spec, status: generatedStatus })
  .describe('Settings for the kubelets of some pools. Several combine, and the later name wins.');
export type KubeletConfig = KubeObject & z.infer<typeof kubeletConfigSchema>;

export const KubeletConfigs: CustomResource<KubeletConfig> = {
  group: MACHINE_CONFIG_GROUP,
  version: 'v1',
  kind: 'KubeletConfig',
  plural: 'kubeletconfigs',
  schema: kubeletConfigSchema,
  columns: GENERATED_COLUMNS,
};
