import * as z from 'zod';

export const settings = z
  .strictObject({
    program: z.string().min(1).default('buildah'),
    /** False allows plain HTTP, and any certificate. Absent leaves it to registries.conf. */
    tlsVerify: z.boolean().optional(),
    certDir: z.string().min(1).optional(),
    isolation: z.enum(['oci', 'rootless', 'chroot']).optional(),
  })
  .prefault({});

export type Settings = z.infer<typeof settings>;
