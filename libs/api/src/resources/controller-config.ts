import { openObject } from '@hostkeel/host-model';
import * as z from 'zod';
import { type KubeObject, objectReference } from '../meta.js';
import { MACHINE_CONFIG_GROUP } from '../names.js';
import { PRIVATE_KEY_PATTERN, PRIVATE_KEY_REFUSAL } from '../private-key.js';
import type { CustomResource } from '../resource.js';
import { GENERATED_COLUMNS, generatedStatus } from './generator-status.js';

export const CONTROLLER_CONFIG_NAME = 'machine-config-controller';
export const DEFAULT_SSH_USER = 'core';

// With "format: byte", the API server would quote a badly encoded secret in its refusal.
const base64 = z.string().nullable();
const anyObject = openObject({}).nullable();
const registryBundles = z.array(z.object({ file: z.string(), data: z.string() }));

const portable = {
  pullSecret: objectReference.describe('The Secret that holds the registry credentials of the nodes.'),
  proxy: z
    .object({ httpProxy: z.string(), httpsProxy: z.string(), noProxy: z.string() })
    .partial()
    .nullable()
    .describe('The proxy for the kubelet and the container runtime.'),
  additionalTrustBundle: base64.describe('Further certificate authorities, as base64 of PEM.'),
  baseOSContainerImage: z
    .string()
    .describe('The base of image builds, for a pool that names no other. It changes no node by itself.'),
  baseOSExtensionsContainerImage: z.string().describe('The image of extensions for builds, likewise.'),
  osImageURL: z.string().describe('The OS image in its old format.'),
  infra: anyObject.describe("OpenShift's Infrastructure object."),
  kubeAPIServerServingCAData: base64.describe('The authority that the kubelet trusts, as base64 of PEM.'),
  imageRegistryBundleData: registryBundles.describe("The authorities of the cluster's own registries."),
  imageRegistryBundleUserData: registryBundles.describe('The authorities of other registries.'),
  internalRegistryPullSecret: base64.describe("Credentials for the cluster's own registry, as base64."),
};

const OPENSHIFT_ONLY = 'OpenShift only; stored, and without effect.';
const openShiftText = z.string().describe(OPENSHIFT_ONLY);
const openShiftOnly = {
  cloudProviderCAData: base64.describe(OPENSHIFT_ONLY),
  cloudProviderConfig: openShiftText,
  clusterDNSIP: openShiftText,
  dns: anyObject.describe(OPENSHIFT_ONLY),
  etcdDiscoveryDomain: openShiftText,
  images: anyObject.describe(OPENSHIFT_ONLY),
  ipFamilies: openShiftText,
  network: anyObject.describe(OPENSHIFT_ONLY),
  networkType: openShiftText,
  platform: openShiftText,
  releaseImage: openShiftText,
  rootCAData: base64.describe(OPENSHIFT_ONLY),
};

const spec = z
  .object({
    sshKey: z
      .string()
      .describe('Public SSH keys, one per line. Absent follows the install config; empty means no keys.'),
    sshUser: z.string().meta({ default: DEFAULT_SSH_USER, description: 'The account that gets the keys.' }),
    ...portable,
    ...openShiftOnly,
  })
  .partial();

const schema = z
  .object({ spec, status: generatedStatus })
  .describe('Settings for every node. The status names each field that is set and has no effect.');
export type ControllerConfig = KubeObject & z.infer<typeof schema>;

export const ControllerConfigs: CustomResource<ControllerConfig> = {
  group: MACHINE_CONFIG_GROUP,
  version: 'v1',
  kind: 'ControllerConfig',
  plural: 'controllerconfigs',
  schema,
  rules: [
    {
      rule: `self.metadata.name == '${CONTROLLER_CONFIG_NAME}'`,
      message: `a cluster has one ControllerConfig; name it ${CONTROLLER_CONFIG_NAME}`,
    },
    // On the whole object, because the API server quotes a string that breaks a rule of its own.
    {
      rule: `!has(self.spec.sshKey) || !self.spec.sshKey.matches('${PRIVATE_KEY_PATTERN.source}')`,
      message: `spec.sshKey: ${PRIVATE_KEY_REFUSAL}`,
    },
  ],
  columns: GENERATED_COLUMNS,
};
