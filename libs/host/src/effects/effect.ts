import type { Change, DesiredHost } from '@hostkeel/host-model';
import type { BackEnd } from '@hostkeel/plugin-api';
import * as z from 'zod';
import type { CmdlineTerms } from '../boot/terms.js';
import type { Staged } from '../image/stage.js';
import type { Findings } from '../plan/findings.js';
import type { Plan } from '../plan/plan.js';
import type { HostRecord } from '../state/record.js';
import type { Store } from '../state/store.js';
import type { System } from '../system/system.js';
import type { UpgradeTerms } from '../upgrades/terms.js';

/** `label` completes "cannot ...". An optional operation may fail without failing the change. */
const described = z.object({ label: z.string(), optional: z.boolean().optional() });

/** Runs once the files are written, before the actions. After a crash it runs again, so that must be harmless. */
export const operation = z.discriminatedUnion('do', [
  described.extend({ do: z.literal('run'), program: z.array(z.string()) }),
  /** These write a value of the kernel, but for `note`, which only records how a stated one reads. */
  described.extend({ do: z.enum(['set', 'restore', 'note']), path: z.string(), value: z.string() }),
]);
export type Operation = z.infer<typeof operation>;

/** Runs once the files are back, in any boot, whether or not the change got as far as what it undoes. */
export interface Inverse {
  label: string;
  program: string[];
}

/** What a part of the host other than its files adds to a transaction. */
export interface Effect {
  changes: Change[];
  operations: Operation[];
  /** In the order of undoing. */
  inverses: Inverse[];
  /** Installed packages that it gives another version, and whose old one its inverses put back. */
  replaces?: string[];
  /** Becomes part of the record at the commit. */
  record: Partial<HostRecord>;
  /** The change is a deployment of its own. This stages it, once nothing is refused and any new image is staged. */
  deploy?: () => Promise<Staged | undefined>;
  /** What /proc/cmdline must show after the reboot. */
  cmdline?: CmdlineTerms;
  /** Runs after all operations. */
  upgrade?: UpgradeTerms;
}

export interface Occasion {
  store: Store;
  system: System;
  backEnds: readonly BackEnd[];
  /** `compare` may fetch nothing. `stage` fetches all that is needed. `apply` holds the lock, and may have no network. */
  phase: 'compare' | 'stage' | 'apply';
  desired: DesiredHost;
  committed: DesiredHost | undefined;
  plan: Plan;
  /** The change boots another OS image, so what the running kernel lacks may still come. */
  switchesImage: boolean;
  /** What the planners before this one replace. */
  replaced: readonly string[];
  findings: Findings;
}

/** Reads the host and changes nothing. It is asked when the host prepares, and again under the lock. */
export type Planner = (occasion: Occasion) => Promise<Effect>;
