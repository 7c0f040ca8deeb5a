import * as z from 'zod';
import type { KubeObject } from '../meta.js';
import type { CustomResource } from '../resource.js';
import { GENERATED_COLUMNS, generatedStatus } from './generator-status.js';

const LABEL = '[a-zA-Z0-9]([a-zA-Z0-9-]*[a-zA-Z0-9])?';
const SCOPE = `${LABEL}(\\.${LABEL})*(:[0-9]+)?(/[a-z0-9]+(([._]|__|-+)[a-z0-9]+)*)*`;

/** `host[:port][/path]` */
export const MIRROR_PATTERN = new RegExp(`^${SCOPE}$`);
/** The same, or `*.domain`. */
export const MIRROR_SOURCE_PATTERN = new RegExp(`^(\\*(\\.${LABEL})+|${SCOPE})$`);
export const MIRROR_SOURCE_POLICIES = ['AllowContactingSource', 'NeverContactSource'] as const;

const SOURCE = 'What pods name: host[:port][/path] or *.domain, with no scheme, tag or digest.';
const MIRRORS = 'Where to look first, in order of preference: host[:port][/path].';

const mirrorEntries = z
  .array(
    z.object({
      source: z.string().regex(MIRROR_SOURCE_PATTERN).describe(SOURCE),
      mirrors: z
        .array(z.string().regex(MIRROR_PATTERN))
        .optional()
        .meta({ 'x-kubernetes-list-type': 'set', description: MIRRORS }),
      mirrorSourcePolicy: z
        .enum(MIRROR_SOURCE_POLICIES)
        .optional()
        .describe('Whether a pull may fall back to the source. If absent, it may.'),
    }),
  )
  .optional();

const imageDigestMirrorSetSchema = z
  .object({ spec: z.object({ imageDigestMirrors: mirrorEntries }), status: generatedStatus })
  .describe('Mirrors for images that are pulled by digest, on every node.');
export type ImageDigestMirrorSet = KubeObject & z.infer<typeof imageDigestMirrorSetSchema>;

export const ImageDigestMirrorSets: CustomResource<ImageDigestMirrorSet> = {
  group: 'config.openshift.io',
  version: 'v1',
  kind: 'ImageDigestMirrorSet',
  plural: 'imagedigestmirrorsets',
  shortNames: ['idms'],
  schema: imageDigestMirrorSetSchema,
  columns: GENERATED_COLUMNS,
};

const imageTagMirrorSetSchema = z
  .object({ spec: z.object({ imageTagMirrors: mirrorEntries }), status: generatedStatus })
  .describe('Mirrors for images that are pulled by tag, on every node.');
export type ImageTagMirrorSet = KubeObject & z.infer<typeof imageTagMirrorSetSchema>;

export const ImageTagMirrorSets: CustomResource<ImageTagMirrorSet> = {
  group: 'config.openshift.io',
  version: 'v1',
  kind: 'ImageTagMirrorSet',
  plural: 'imagetagmirrorsets',
  shortNames: ['itms'],
  schema: imageTagMirrorSetSchema,
  columns: GENERATED_COLUMNS,
};

const repositoryDigestMirrors = z
  .array(
    z.object({
      source: z.string().describe(SOURCE),
      mirrors: z.array(z.string()).optional().describe(MIRRORS),
    }),
  )
  .optional();

const imageContentSourcePolicySchema = z
  .object({ spec: z.object({ repositoryDigestMirrors }), status: generatedStatus })
  .describe('The older form of an ImageDigestMirrorSet. A pull may always fall back to the source.');
export type ImageContentSourcePolicy = KubeObject & z.infer<typeof imageContentSourcePolicySchema>;

export const ImageContentSourcePolicies: CustomResource<ImageContentSourcePolicy> = {
  group: 'operator.openshift.io',
  version: 'v1alpha1',
  kind: 'ImageContentSourcePolicy',
  plural: 'imagecontentsourcepolicies',
  schema: imageContentSourcePolicySchema,
  columns: GENERATED_COLUMNS,
};
