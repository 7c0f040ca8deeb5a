import * as z from 'zod';

/** The container runtime will act on what the config puts at `path`. */
export const runtimeRequirement = z.strictObject({
  type: z.literal('RuntimeReads'),
  /** The object to name in a refusal. */
  subject: z.string(),
  /**
   * For containerd: a file in a registry's directory (`hosts`), a drop-in of its unit (`logLevel`), or, with no
   * path, that runc is its default. For CRI-O: a drop-in of registries.conf or of crio.conf.
   */
  what: z.enum(['hosts', 'logLevel', 'runc', 'registries', 'crio']),
  path: z.string().optional(),
});
export type RuntimeRequirement = z.infer<typeof runtimeRequirement>;
