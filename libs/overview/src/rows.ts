// What the page is told of each object, whenever that changes. Times are in RFC 3339.

/** Those that most need attention come first. */
export const NODE_STATES = [
  'failed',
  'draining',
  'updating',
  'away',
  'held',
  'waiting',
  'drifted',
  'updated',
  'unmanaged',
] as const;
export type NodeState = (typeof NODE_STATES)[number];

export interface Step {
  name: 'prepare' | 'drain' | 'apply';
  /** `stopped` is a step that was called off through no fault of the node. */
  outcome: 'running' | 'done' | 'failed' | 'stopped';
  started: string;
  /** Absent while it runs, and after a refusal. */
  ended?: string;
}

/** A node's latest update. */
export interface UpdateRow {
  config: string;
  phase: string;
  /** As in "drain, reboot". Known once it is prepared. */
  cost?: string;
  steps: Step[];
}

export interface NodeRow {
  name: string;
  pool?: string;
  zone?: string;
  state: NodeState;
  /** Completes a sentence that starts with the name. */
  message: string;
  current?: string;
  update?: UpdateRow;
  drift?: { count: number; first: { path: string; problem: string }[] };
}

export interface PoolRow {
  name: string;
  target: string;
  /** The last config that every node reached. */
  completed?: string;
  machineCount: number;
  updatedMachineCount: number;
  paused: boolean;
  ready: boolean;
  stalled: boolean;
  reason: string;
  message: string;
  notices: string[];
  /** The latest targets, newest first. */
  history: { config: string; result: string; started: string; ended?: string }[];
}

/** A rendered config. */
export interface ConfigRow {
  name: string;
  pool: string;
  created: string;
}

export interface BuildRow {
  name: string;
  /** Its MachineOSConfig. */
  osConfig: string;
  /** The rendered config whose files are in the image. */
  config?: string;
  state: 'Waiting' | 'Prepared' | 'Building' | 'Succeeded' | 'Interrupted' | 'Failed';
  /** One line. */
  message: string;
  created: string;
  started?: string;
  ended?: string;
  image?: string;
}

export interface SccRow {
  name: string;
  state: string;
  message?: string;
  /** The values are JSON. */
  fields: { field: string; desired: string; live: string }[];
}

export interface BaselineRow {
  name: string;
  mode: string;
  ready?: boolean;
  /** False while a modified SCC blocks an upgrade. */
  upgradeable?: boolean;
  message: string;
  sccs: SccRow[];
}
