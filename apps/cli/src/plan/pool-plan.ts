import type { AnswerGroup } from '@hostkeel/api';
import type { Disruption, DisruptionContext } from '@hostkeel/disruption';
import type { Prepared } from '@hostkeel/host';
import type { Change, Platform } from '@hostkeel/host-model';
import type { FieldChange } from '@hostkeel/render';

export interface PlannedChange extends Change {
  /** The MachineConfig that is responsible. */
  source?: string;
  details?: readonly FieldChange[];
  /** What an upgrade moves, where a host has been asked. */
  packages?: Prepared['upgraded'];
  /** Only the nodes that this selects get the change. */
  nodeSelector?: string;
  /** The nodes that these select do not get it. */
  exceptNodeSelectors?: readonly string[];
}

/** Nodes of a pool that pay the same. */
export interface Payer {
  cost: Disruption;
  /** Empty where the nodes are not known by name. */
  nodes: readonly string[];
  /** A forecast's changes, with what they are costed by. Absent for an answer, and for an assumed cost. */
  forecast?: { changes: readonly PlannedChange[]; context: DisruptionContext };
  answer?: AnswerGroup;
}

export interface PoolPlan {
  name: string;
  /** The names of the rendered configs. */
  from: string;
  to: string;
  changes: readonly PlannedChange[];
  context: DisruptionContext;
  /** The profiles that the changes and their costs are for, where they matter. */
  platform?: Platform;
  /** Lines to print after the total. */
  notes?: string[];
  /** More keys for the pool's JSON. */
  extra?: object;
  /** The forecast for the nodes of a cluster, which need not all start at `from`. */
  payers?: readonly Payer[];
  /** What the nodes themselves said, if they were asked. */
  answers?: readonly AnswerGroup[];
}
