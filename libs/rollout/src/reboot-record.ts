import * as z from 'zod';

export const rebootRecord = z.object({
  /** The latest request of its pool that the node has been told of. */
  request: z.string().optional(),
  /** Since when it waits for that. Absent once the request is settled or withdrawn. */
  since: z.iso.datetime().optional(),
  /** Why it owes that request nothing more. */
  settled: z.enum(['Rebooted', 'JoinedLater']).optional(),
  /** The sentinel file, while it exists. One that has survived its reboot asks for nothing until it has gone. */
  sentinel: z
    .object({ path: z.string(), since: z.iso.datetime(), survived: z.boolean().optional() })
    .optional(),
  /** When it last had a reboot that was asked for. */
  rebooted: z.iso.datetime().optional(),
});

/**
 * The reboots that a node has been asked for, kept in one annotation. The write that ends an update also
 * settles what it rebooted for, so no crash repeats or loses a reboot. Times decide only order and soaks.
 */
export type RebootRecord = z.infer<typeof rebootRecord>;

/** Since when the node has waited for a reboot, by its own record. */
export function waitingSince({ since, sentinel }: RebootRecord = {}): string | undefined {
  return [since ?? [], sentinel && !sentinel.survived ? sentinel.since : []].flat().sort()[0];
}
