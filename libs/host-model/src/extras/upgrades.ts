import * as z from 'zod';

export const UPGRADE_SCOPES = ['security', 'all'] as const;

/** Upgrades the host's packages once for each new `id`. */
export const upgrade = z.strictObject({
  /** Who asks for it, such as a HostConfig. */
  name: z.string().min(1),
  id: z.string().min(1),
  scope: z.enum(UPGRADE_SCOPES),
});
export type Upgrade = z.infer<typeof upgrade>;
