import { action } from '@hostkeel/disruption';
import * as z from 'zod';

const workload = z.object({
  apiVersion: z.string(),
  kind: z.string(),
  namespace: z.string(),
  name: z.string(),
});

const drainProgress = z.object({
  /** The timeout counts from here, so a restart of policy-service does not restart it. */
  started: z.iso.datetime(),
  /** What it waits for. */
  waiting: z.string().optional(),
  overdue: z.boolean().optional(),
  done: z.boolean().optional(),
  evicted: z.array(workload).optional(),
});
export type DrainProgress = z.infer<typeof drainProgress>;

const disruption = z.object({
  drain: z.boolean(),
  actions: z.array(action),
  mayReboot: z.boolean().optional(),
});

const rebootCauses = z.object({ request: z.string().optional(), sentinel: z.boolean().optional() });
export type RebootCauses = z.infer<typeof rebootCauses>;

const requestedReboot = rebootCauses.extend({
  /** The node has its config already. */
  alone: z.boolean().optional(),
  /** What the update would cost without the reboot. Known once it is prepared. */
  own: disruption.optional(),
});

export const OPEN_PHASES = ['Assigned', 'Draining', 'Granted'] as const;
/** `Deferred` is a node that was prepared and may not go yet. It gives its slot back, and keeps what it has learnt. */
const ENDED_PHASES = ['Committed', 'RolledBack', 'Unconfirmed', 'Deferred', 'Cancelled'] as const;
export type EndedPhase = (typeof ENDED_PHASES)[number];

export const update = z.object({
  claim: z.string(),
  /** The ledger that holds the claim. It stays the same if the node changes pool. */
  ledger: z.string(),
  config: z.string(),
  phase: z.enum([...OPEN_PHASES, ...ENDED_PHASES]),
  revision: z.int().min(0).max(0xffff_ffff),
  started: z.iso.datetime().optional(),
  granted: z.iso.datetime().optional(),
  ended: z.iso.datetime().optional(),
  /** The pool's last good config, which the node is leaving or going back to. */
  base: z.string().optional(),
  /** What the node ran before its current config, and when it committed the current one. */
  previous: z.string().optional(),
  committed: z.iso.datetime().optional(),
  /** The disruption rules and presets under which it began. */
  rules: z.string().optional(),
  /** The pool's retry annotation when the update began. Another value forgives a failure. */
  token: z.string().optional(),
  /** This config has been undone once through no fault of its own, and will not be tried a third time. */
  secondTry: z.boolean().optional(),
  /** The node registered as unconfigured, and has not been let into service yet. */
  joining: z.boolean().optional(),
  /** What the config read of the Node. Known once it is prepared. */
  basis: z.string().optional(),
  /** What the change costs this node. Known once it is prepared. */
  disruption: disruption.optional(),
  /** What has asked for the reboot that is part of it. */
  reboot: requestedReboot.optional(),
  /** The config is committed, and the node keeps its slot and its cordon for the reboot that its host asked for. */
  sequel: z.boolean().optional(),
  drain: drainProgress.optional(),
  /** Hostkeel placed the cordon, and these autoscaler annotations, so Hostkeel removes them. */
  cordoned: z.boolean().optional(),
  shields: z.array(z.string()).optional(),
});

/**
 * A node's latest update, kept in one annotation. Every change of phase is a compare-and-swap on the Node,
 * so a grant and a cancellation cannot both win.
 */
export type Update = z.infer<typeof update>;

/** The claim as the node's agent knows it. It names the host's transaction, so a sequel needs its own. */
export function agentClaim({ claim, sequel }: Update): string {
  return sequel ? `${claim}-reboot` : claim;
}

/** What the update's changes cost, apart from any reboot that was asked for. */
export function ownCost({ reboot, disruption }: Update): Update['disruption'] {
  return reboot ? reboot.own : disruption;
}
