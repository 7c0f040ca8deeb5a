import * as z from 'zod';
import { condition } from '../conditions.js';
import { IMAGE_REFERENCE, MAX_REFERENCE_LENGTH } from '../image-reference.js';
import { keyedBy, type KubeObject, observedGeneration, STATUS_DEFAULT, subdomain } from '../meta.js';
import { BUILDS_NAMESPACE, MACHINE_CONFIG_GROUP } from '../names.js';
import { AGE_COLUMN, conditionColumn, type CustomResource } from '../resource.js';

export const imageReference = z.string().max(MAX_REFERENCE_LENGTH).regex(IMAGE_REFERENCE);
export const named = z.object({ name: subdomain });
export const resourceReference = z.object({
  group: z.string(),
  resource: z.string(),
  name: z.string(),
  namespace: z.string().optional(),
});

/** Go's name for each spelling of `containerfileArch`. */
export const ARCHITECTURES = {
  NoArch: 'noarch',
  noarch: 'noarch',
  AMD64: 'amd64',
  amd64: 'amd64',
  x86_64: 'amd64',
  ARM64: 'arm64',
  arm64: 'arm64',
  aarch64: 'arm64',
  PPC64LE: 'ppc64le',
  ppc64le: 'ppc64le',
  S390X: 's390x',
  s390x: 's390x',
} as const;

const containerFile = z.object({
  containerfileArch: z
    .enum(Object.keys(ARCHITECTURES) as (keyof typeof ARCHITECTURES)[])
    .optional()
    .meta({
      default: 'NoArch',
      description: 'NoArch serves each architecture that has no entry of its own.',
    }),
  content: z.string().describe('Follows the stage "configs". It usually begins "FROM configs AS final".'),
});

const inBothVersions = {
  imageBuilder: z.object({
    imageBuilderType: z
      .string()
      .optional()
      .describe('The builder plugin. Job is the default, and PodImageBuilder is another name for it.'),
  }),
  baseImagePullSecret: named.describe(`The Secret in ${BUILDS_NAMESPACE} that pulls the base image.`),
  renderedImagePushSecret: named.describe(`The Secret in ${BUILDS_NAMESPACE} that pushes the result.`),
  containerFile: z.array(containerFile).max(7).meta(keyedBy('containerfileArch')),
};
const pushSpec = imageReference.describe("Where to push. The tag is replaced by the build's name.");

export const machineOSConfigSpec = z
  .object({
    machineConfigPool: named.describe('The pool whose nodes run the image.'),
    ...inBothVersions,
    renderedImagePushSpec: pushSpec,
    buildInputs: z
      .object({
        ...inBothVersions,
        renderedImagePushspec: pushSpec,
        baseOSImagePullspec: imageReference.describe("The base image, in place of the pool's."),
        baseOSExtensionsImagePullspec: imageReference.describe(
          "The extensions image, in place of the pool's.",
        ),
        releaseVersion: z.string().describe('Becomes a label of the image.'),
      })
      .partial()
      .describe('The v1alpha1 form of the other fields.'),
    buildOutputs: z
      .object({ currentImagePullSecret: named.optional() })
      .describe('v1alpha1; stored, and without effect. Nodes pull with their own credentials.'),
  })
  .partial()
  .required({ machineConfigPool: true });

const status = z
  .object({
    observedGeneration,
    currentImagePullSpec: z
      .string()
      .describe('The latest image. It stays while a newer build runs or fails.'),
    currentImagePullspec: z.string().describe('The same, as v1alpha1 spells it.'),
    machineOSBuild: resourceReference.describe('The build that made that image.'),
    conditions: z.array(condition).meta(keyedBy('type')),
  })
  .partial();

const schema = z
  .object({ spec: machineOSConfigSpec, status: status.optional().meta(STATUS_DEFAULT) })
  .describe('Has an OS image built for a pool, and rolled out to its nodes.');
export type MachineOSConfig = KubeObject & z.infer<typeof schema>;

export const MachineOSConfigs: CustomResource<MachineOSConfig> = {
  group: MACHINE_CONFIG_GROUP,
  version: 'v1',
  alsoServed: ['v1alpha1'],
  kind: 'MachineOSConfig',
  plural: 'machineosconfigs',
  schema,
  rules: [
    {
      rule: 'has(self.spec.renderedImagePushSpec) || (has(self.spec.buildInputs) && has(self.spec.buildInputs.renderedImagePushspec))',
      message: 'set spec.renderedImagePushSpec, or in v1alpha1 spec.buildInputs.renderedImagePushspec',
    },
  ],
  columns: [
    { name: 'Pool', jsonPath: '.spec.machineConfigPool.name' },
    { name: 'Build', jsonPath: '.status.machineOSBuild.name' },
    conditionColumn('Ready'),
    { name: 'Message', jsonPath: '.status.conditions[?(@.type=="Ready")].message' },
    AGE_COLUMN,
  ],
};

/** A MachineOSConfig's spec, whichever version it was written in. */
export interface BuildSettings {
  pool: string;
  builder: string;
  pushSpec: string;
  pullSecret?: string;
  pushSecret?: string;
  baseImage?: string;
  extensionsImage?: string;
  releaseVersion?: string;
  /** `architecture` is Go's name, or `noarch`. Two spellings of one architecture give two entries. */
  containerfiles: { architecture: string; content: string; path: (string | number)[] }[];
}

/** Where an object has both forms of a field, v1's counts. */
export function buildSettings({ spec }: MachineOSConfig): BuildSettings {
  const old = spec.buildInputs ?? {};
  const {
    imageBuilder,
    baseImagePullSecret,
    renderedImagePushSecret,
    containerFile = [],
  } = { ...old, ...spec };
  const builder = imageBuilder?.imageBuilderType;
  const list = spec.containerFile ? ['spec', 'containerFile'] : ['spec', 'buildInputs', 'containerFile'];
  return {
    pool: spec.machineConfigPool.name,
    builder: !builder || builder === 'PodImageBuilder' ? 'Job' : builder,
    pushSpec: spec.renderedImagePushSpec ?? old.renderedImagePushspec ?? '',
    pullSecret: baseImagePullSecret?.name,
    pushSecret: renderedImagePushSecret?.name,
    baseImage: old.baseOSImagePullspec,
    extensionsImage: old.baseOSExtensionsImagePullspec,
    releaseVersion: old.releaseVersion,
    containerfiles: containerFile.map(({ containerfileArch = 'NoArch', content }, index) => ({
      architecture: ARCHITECTURES[containerfileArch],
      content,
      path: [...list, index, 'content'],
    })),
  };
}

/** Of several that name one pool, the oldest counts, so that a second one cannot change a running pool. */
export function osConfigOf(pool: string, configs: readonly MachineOSConfig[]): MachineOSConfig | undefined {
  // One that a plan only proposes is the newest.
  const order = ({ metadata }: MachineOSConfig): string =>
    `${metadata.creationTimestamp ?? '~'} ${metadata.name}`;
  return configs
    .filter(({ metadata, spec }) => spec.machineConfigPool.name === pool && !metadata.deletionTimestamp)
    .sort((a, b) => (order(a) < order(b) ? -1 : 1))[0];
}
