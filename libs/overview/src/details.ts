// What the page asks for when someone opens it.

/** One change of a plan, in words. No field holds a secret or a control character other than a tab. */
export interface ChangeReport {
  kind: string;
  name: string;
  change: 'added' | 'modified' | 'removed';
  /** The MachineConfig that is responsible. */
  source?: string;
  /** As in "drain, reboot". */
  cost: string;
  /** The rule that sets the cost, and how to avoid it. */
  rule: string;
  /** Ranks the costs, from 0 for none. */
  level?: number;
  /** Which nodes get it, if not all do. `lines` begins with the same. */
  reach?: string[];
  /** Which nodes get it, its fields and its diff. Lines of a diff start with "+", "-", "@" or a space. */
  lines: string[];
}

/** The way from one rendered config to another, in words. */
export interface PlanReport {
  pool: string;
  from: string;
  to: string;
  changes: ChangeReport[];
  /** The most that any node pays. */
  disruption: 'none' | 'restart' | 'drain';
  /** Whether a node that is drained also reboots: possibly, if its host may ask for that after an upgrade. */
  reboot?: 'certain' | 'possible';
  /** As in "3 changes. On each node: drain, reboot." */
  total: string;
  notes: string[];
  /** What a reviewer must not miss, such as a change that cannot be undone. */
  warnings?: string[];
}

export interface BuildLog {
  /** One for each step of the build that has output, in order. */
  sections: { title: string; text: string }[];
  /** Why this is not the whole log, if it is not. */
  note?: string;
}

export interface NodeEvent {
  time: string;
  warning: boolean;
  reason: string;
  message: string;
}

export interface NodeDetails {
  /** Sentences, as "hostkeel explain node" prints them. */
  membership: string[];
  state: string[];
  next: string[];
  lastError?: { time?: string; config?: string; message: string };
  /** Newest first. */
  events: NodeEvent[];
  /** What could not be read. */
  notes: string[];
}
