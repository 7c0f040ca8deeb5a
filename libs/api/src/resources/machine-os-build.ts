import * as z from 'zod';
import { condition, findCondition } from '../conditions.js';
import { keyedBy, type KubeObject, observedGeneration, STATUS_DEFAULT } from '../meta.js';
import { BuildAnnotation, MACHINE_CONFIG_GROUP } from '../names.js';
import { AGE_COLUMN, conditionColumn, type CustomResource } from '../resource.js';
import { imageReference, type MachineOSConfig, named, resourceReference } from './machine-os-config.js';

/** Its conditions, of which at most one is true. */
export const BUILD_STATES = ['Prepared', 'Building', 'Succeeded', 'Interrupted', 'Failed'] as const;
export type BuildState = (typeof BUILD_STATES)[number];

const time = z.string().meta({ format: 'date-time' });

const spec = z
  .object({
    machineOSConfig: named,
    machineConfig: named.describe('The rendered config whose files are in the image.'),
    desiredConfig: named.describe('The same, as v1alpha1 calls it.'),
    renderedImagePushSpec: imageReference.describe('The tag that it pushes.'),
    renderedImagePushspec: imageReference.describe('The same, as v1alpha1 spells it.'),
    configGeneration: z.int().min(1).describe('v1alpha1: the generation of the MachineOSConfig.'),
    version: z.int().min(1).describe("v1alpha1: the build's number."),
  })
  .partial()
  .required({ machineOSConfig: true });

const status = z
  .object({
    observedGeneration,
    conditions: z.array(condition).max(8).meta(keyedBy('type')),
    builder: z.object({ imageBuilderType: z.string(), job: resourceReference.optional() }),
    builderReference: z
      .object({ imageBuilderType: z.string(), buildPod: resourceReference.optional() })
      .describe('The builder, as v1alpha1 calls it.'),
    relatedObjects: z.array(resourceReference).max(10),
    buildStart: time,
    buildEnd: time,
    digestedImagePushSpec: z.string().describe('The image, by digest.'),
    finalImagePullspec: z.string().describe('The same, as v1alpha1 calls it.'),
  })
  .partial();

const schema = z
  .object({ spec, status: status.optional().meta(STATUS_DEFAULT) })
  .describe("One build of a pool's OS image. machine-os-builder creates it.");
export type MachineOSBuild = KubeObject & z.infer<typeof schema>;

export const MachineOSBuilds: CustomResource<MachineOSBuild> = {
  group: MACHINE_CONFIG_GROUP,
  version: 'v1',
  alsoServed: ['v1alpha1'],
  kind: 'MachineOSBuild',
  plural: 'machineosbuilds',
  schema,
  rules: [{ rule: 'self.spec == oldSelf.spec', message: 'a build is immutable; change its MachineOSConfig' }],
  columns: [...BUILD_STATES.map((state) => conditionColumn(state)), AGE_COLUMN],
};

export function buildState(build: MachineOSBuild): BuildState | undefined {
  return BUILD_STATES.find((state) => findCondition(build, state)?.status === 'True');
}

export const SUPERSEDED = 'Superseded';

/** It was stopped because the input changed, which says nothing against its own. */
export function wasSuperseded(build: MachineOSBuild): boolean {
  return findCondition(build, 'Interrupted')?.reason === SUPERSEDED;
}

/** The image by digest, once the build has succeeded. */
export function builtImage(build: MachineOSBuild): string | undefined {
  const image = build.status?.digestedImagePushSpec ?? build.status?.finalImagePullspec;
  return buildState(build) === 'Succeeded' ? image : undefined;
}

export function buildNumber({ metadata }: MachineOSBuild): number {
  return Number(metadata.annotations?.[BuildAnnotation.number]) || 0;
}

/** The builds that a MachineOSConfig owns, newest first. */
export function buildsOf(
  { metadata: { uid } }: MachineOSConfig,
  builds: readonly MachineOSBuild[],
): MachineOSBuild[] {
  return builds
    .filter(
      ({ metadata }) =>
        !metadata.deletionTimestamp && metadata.ownerReferences?.some((owner) => owner.uid === uid),
    )
    .sort((a, b) => buildNumber(b) - buildNumber(a));
}
