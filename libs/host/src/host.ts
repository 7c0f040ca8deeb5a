import type { Action, Change, DesiredHost, HostFacts } from '@hostkeel/host-model';

/** One machine, or a directory that stands for one. */
export interface Host {
  /** Reads what Hostkeel has recorded. It changes nothing, and works on a host that has no record. */
  state(): Promise<HostState>;
  /**
   * Compares a config with the real disk, and stages its image. Nothing takes effect, even at a reboot.
   * Throws a Refusal for what cannot work.
   */
  prepare(desired: DesiredHost, options?: PrepareOptions): Promise<Prepared>;
  /**
   * Opens a transaction, writes what differs, runs the actions and checks health. A failure is undone and
   * returned as an outcome. It throws only when no transaction was opened, so that nothing has changed;
   * the one exception is Unfinished.
   */
  apply(prepared: Prepared, request: ApplyRequest): Promise<Progress>;
  /** Takes up the open transaction after a crash or a reboot. Undefined if none is open. */
  resume(): Promise<Progress | undefined>;
  /**
   * Makes an `applied` transaction final, unless something has already decided to undo it. If the transaction
   * has ended, this and `rollBack` return how. Given an `id`, they act on no other transaction.
   */
  commit(id?: string): Promise<Progress>;
  /** Undoes the open transaction and repeats its actions for the old config. */
  rollBack(reason: string, id?: string, options?: RollBackOptions): Promise<Progress>;
  /**
   * Milliseconds to the transaction's deadline, counted in uptime across boots. 0 if that has passed or the
   * transaction is not open. The guard acts a little later, so that a live agent goes first.
   */
  timeLeft(id: string): Promise<number>;
  /** Starts the countdown again, but never past six deadlines in all. False if there is no more to give. */
  extend(id: string): Promise<boolean>;
  /** Suspends the guard and its clock for this transaction, across reboots, or lets them go on. */
  hold(id: string, held: boolean): Promise<void>;
}

export interface PrepareOptions {
  /** `compare` fetches nothing, so a change of image cannot be applied. `leave` keeps whatever image is booted. */
  image?: 'stage' | 'compare' | 'leave';
  /** The deadline that `apply` will be given, which the config's checks must fit. */
  deadlineMs?: number;
}

export interface RollBackOptions {
  /** Nothing is wrong but a lack of contact. */
  unconfirmed?: boolean;
}

export interface HostState {
  /** The last committed config. Absent on a host that Hostkeel has never changed. */
  current?: { config: string; installation: string; basis?: string };
  /** `held` is the mark that `hold` sets. */
  open?: { id: string; config: string; held?: boolean };
  /** How the last transaction ended, not counting repairs of drift. */
  last?: Outcome;
  /** Someone has made /run/hostkeel/hold. Absent otherwise. */
  held?: boolean;
}

export interface Prepared {
  readonly changes: readonly Change[];
  /** What the disruption rules need to know of this host. */
  readonly host: HostFacts;
  /** What the administrator should know, but that does not stop the change. */
  readonly warnings: readonly string[];
  /** What the change does beside files and actions, in words. Absent if nothing. */
  readonly operations?: readonly string[];
  /** The packages that its upgrade moves. Absent if it has none. */
  readonly upgraded?: readonly { name: string; from?: string; to: string }[];
}

export interface ApplyRequest {
  /** Names the transaction. An agent uses its rollout claim. */
  id: string;
  /** Who manages the host: a cluster's installation id, or STANDALONE. */
  installation: string;
  actions: readonly Action[];
  /** How long the change may stay uncommitted before the guard undoes it. */
  deadlineMs?: number;
  /** The reboot among the actions was asked for, and is not the config's doing. */
  rebootRequested?: boolean;
  /** No agent follows the change, so after a reboot the guard commits it if the host is healthy. */
  unattended?: boolean;
}

export const DEFAULT_DEADLINE_MS = 600_000;

/** The installation of a host that `hostkeel apply` manages. */
export const STANDALONE = 'standalone';

export type Progress =
  /** A reboot has been asked for and the boot id has not changed yet. Call `resume` again. */
  | { stage: 'rebooting' }
  /** The change is in effect and healthy. Call `commit` or `rollBack`. */
  | { stage: 'applied' }
  /** Someone has put the host on hold part-way. Call `resume` when that has ended. */
  | { stage: 'held' }
  | { stage: 'ended'; outcome: Outcome };

export interface Outcome {
  id: string;
  config: string;
  result: 'committed' | 'rolled-back';
  /** Why it was rolled back. */
  reason?: string;
  /** It was rolled back for lack of contact alone. Absent otherwise. */
  unconfirmed?: boolean;
}

/** A config that cannot work on this host. Each problem names the entry, the cause and the mend. */
export class Refusal extends Error {
  constructor(readonly problems: readonly string[]) {
    super(problems.join('; '));
  }
}

/** Another run holds the host, or has a transaction open on it. Nothing was changed. */
export class HostBusy extends Error {}

/** What the host needs is no longer what `prepare` reported. Nothing was changed: prepare again. */
export class StalePlan extends Error {}

/** The disk refuses the writes that would end the transaction. It stays open, and `resume` tries again. */
export class Unfinished extends Error {}

/** The whole reason of a change that was cut short before any action, and then undone with no fault. */
export const INTERRUPTED_WRITE = 'the change was interrupted while writing files';
