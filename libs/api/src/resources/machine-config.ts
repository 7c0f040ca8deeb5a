import { createHash } from 'node:crypto';
import { openObject } from '@hostkeel/host-model';
import * as z from 'zod';
import type { KubeObject } from '../meta.js';
import { ConfigAnnotation, MACHINE_CONFIG_GROUP } from '../names.js';
import { AGE_COLUMN, type CustomResource } from '../resource.js';

const machineConfigSpec = z
  .object({
    config: openObject({}).describe('An Ignition config, spec 2.0 to 2.2 or 3.0 to 3.6.'),
    osImageURL: z.string().describe('A bootable container image. Empty leaves the OS alone.'),
    baseOSExtensionsContainerImage: z.string().describe('The image that holds the packages of extensions.'),
    kernelArguments: z.array(z.string()).nullable().describe('Added to the kernel command line, in order.'),
    extensions: z.array(z.string()).describe('Extensions or packages to install.'),
    fips: z.boolean().describe('FIPS mode. It is fixed when a machine is installed.'),
    kernelType: z.string().describe('default, realtime or 64k-pages.'),
    hostkeel: openObject({}).describe(
      "Hostkeel's additions, which generators write: variants for some nodes, edits, checks and more.",
    ),
  })
  .partial();
export type MachineConfigSpec = z.infer<typeof machineConfigSpec>;

const schema = z
  .object({ spec: machineConfigSpec.optional() })
  .describe('Part of the state of the nodes in every pool that selects it.');
export type MachineConfig = KubeObject & z.infer<typeof schema>;

const RENDERED_NAME = /^rendered-(.+)-[0-9a-f]{32}$/;

/** The pool that a rendered config belongs to, or undefined for any other MachineConfig. */
export function poolOfRenderedConfig(name: string): string | undefined {
  return RENDERED_NAME.exec(name)?.[1];
}

/** Changes whenever one of a pool's selected configs, or its MachineOSConfig, comes, goes or is given another spec. */
export function inputsDigest(selected: readonly KubeObject[], osConfig?: KubeObject): string {
  const inputs = selected.filter(({ metadata }) => !poolOfRenderedConfig(metadata.name));
  if (osConfig) inputs.push(osConfig);
  const versions = inputs.map(({ metadata }) => `${metadata.uid ?? ''}@${metadata.generation ?? 0}`);
  return createHash('sha256').update(versions.sort().join()).digest('hex').slice(0, 16);
}

export const MachineConfigs: CustomResource<MachineConfig> = {
  group: MACHINE_CONFIG_GROUP,
  version: 'v1',
  kind: 'MachineConfig',
  plural: 'machineconfigs',
  shortNames: ['mc'],
  schema,
  rules: [
    {
      rule: `!self.metadata.name.matches('${RENDERED_NAME.source}') || (has(self.spec) ? has(oldSelf.spec) && self.spec == oldSelf.spec : !has(oldSelf.spec))`,
      message: 'a rendered config is immutable; change the MachineConfigs that it was rendered from',
    },
  ],
  columns: [
    {
      name: 'GeneratedByController',
      jsonPath: `.metadata.annotations.${ConfigAnnotation.generatedBy.replaceAll('.', '\\.')}`,
    },
    { name: 'IgnitionVersion', jsonPath: '.spec.config.ignition.version' },
    AGE_COLUMN,
  ],
};
