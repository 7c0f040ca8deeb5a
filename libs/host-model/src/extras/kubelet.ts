import * as z from 'zod';

/** The kubelet will read the drop-in at `path`, and nothing overrides what it says. */
export const kubeletRequirement = z.strictObject({
  type: z.literal('KubeletReads'),
  /** The object to name in a refusal, as in "KubeletConfig max-pods". */
  subject: z.string(),
  path: z.string(),
  /**
   * A file of the config, among the drop-ins of the kubelet's unit. Where the kubelet lacks `--config-dir`,
   * the node adds to this file the command line that it has, with that flag.
   */
  unitDropIn: z.string().optional(),
});
export type KubeletRequirement = z.infer<typeof kubeletRequirement>;
