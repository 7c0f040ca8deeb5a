import * as z from 'zod';

/**
 * The unit drop-ins at `paths` give a proxy, and nothing overrides them. The node adds the address of its API
 * server, and its own, to their exceptions.
 */
export const proxyRequirement = z.strictObject({
  type: z.literal('UsesProxy'),
  /** The object to name in a refusal. */
  subject: z.string(),
  paths: z.array(z.string()),
});
export type ProxyRequirement = z.infer<typeof proxyRequirement>;

/** The host has a store of certificate authorities, and the program that updates it. */
export const trustRequirement = z.strictObject({ type: z.literal('TrustStore'), subject: z.string() });
