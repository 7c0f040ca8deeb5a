import type { MachineConfig } from '@hostkeel/api';
import type { DisruptionContext } from '@hostkeel/disruption';
import type { Origin, Provenance } from '@hostkeel/render';
import type { ChosenNode } from '../node/choose-node.js';

/** A pool's config, from a cluster or from files, as one node gets it. */
export interface PoolConfig {
  pool: string;
  node: ChosenNode;
  /** With no variants left. */
  rendered: MachineConfig;
  /** With every variant, also those that the node does not get. */
  provenance: Provenance;
  configs: readonly MachineConfig[];
  context: DisruptionContext;
  /** As `file:line`, where the configs came from files. */
  locate?: (origin: Origin) => string | undefined;
  /** What limits the answer. */
  notes: string[];
}
