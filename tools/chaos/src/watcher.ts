import type { Write } from './etcd.js';

// It imports nothing of the product, and spells its names out, so that it cannot share a mistake with it.

export const BUDGETS = { worker: 1, wide: 2 };
export type Pool = keyof typeof BUDGETS;
export const WIDE_LABEL = 'node-role.kubernetes.io/wide';
export const JOINING_TAINT = 'hostkeel.dev/unconfigured';

interface StoredNode {
  metadata: { labels?: Record<string, string>; annotations?: Record<string, string> };
  spec?: { unschedulable?: boolean; taints?: { key: string }[] };
}

export interface SeenNode {
  name: string;
  version: number;
  revision: number;
  pool: Pool;
  cordoned: boolean;
  taints: string[];
  state?: string;
  config?: string;
  claim?: string;
  phase?: string;
  reason?: string;
}

function see({ key, version, revision }: Write, value: string): SeenNode {
  const { metadata, spec = {} } = JSON.parse(value) as StoredNode;
  const { labels = {}, annotations = {} } = metadata;
  const { claim, phase } = JSON.parse(annotations['hostkeel.dev/update'] ?? '{}') as Partial<SeenNode>;
  return {
    name: key,
    version,
    revision,
    pool: WIDE_LABEL in labels ? 'wide' : 'worker',
    cordoned: spec.unschedulable === true,
    taints: (spec.taints ?? []).map((taint) => taint.key),
    state: annotations['machineconfiguration.openshift.io/state'],
    config: annotations['machineconfiguration.openshift.io/currentConfig'],
    claim,
    phase,
    reason: annotations['machineconfiguration.openshift.io/reason'] || undefined,
  };
}

export function isDisrupted({ cordoned, state, phase = '' }: SeenNode): boolean {
  return cordoned || state === 'Working' || ['Assigned', 'Draining', 'Granted'].includes(phase);
}

export function describeNode({ name, revision, cordoned, taints, state, phase, claim }: SeenNode): string {
  const facts = [
    state ?? 'not adopted',
    phase && `${phase} under claim ${claim ?? ''}`,
    cordoned && 'cordoned',
    ...taints,
  ];
  return `${name} (${facts.filter(Boolean).join(', ')}; revision ${revision})`;
}

/** Judges every version of every Node, in the order in which etcd stored them. */
export class Watcher {
  readonly nodes = new Map<string, SeenNode>();
  /** As `NODE/CLAIM`, the updates that were granted on a cordoned node, or one that was not yet in service. */
  readonly mayReboot = new Set<string>();
  readonly counts = { versions: 0, updates: 0, cancelled: 0, cordons: 0 };
  readonly mostAtOnce = { worker: 0, wide: 0 };

  get inFlight(): boolean {
    return [...this.nodes.values()].some(isDisrupted);
  }

  /** Returns the violations that the write shows. */
  take(write: Write): string[] {
    this.counts.versions++;
    if (write.value === undefined) {
      this.nodes.delete(write.key);
      return [];
    }
    const [last, node] = [this.nodes.get(write.key), see(write, write.value)];
    this.nodes.set(node.name, node);
    const violations: string[] = [];
    if (node.version !== (last?.version ?? 0) + 1)
      violations.push(`The watcher missed a version of ${node.name} before revision ${node.revision}.`);

    if (node.cordoned && !last?.cordoned) this.counts.cordons++;
    if (node.claim !== last?.claim || node.phase !== last?.phase) {
      if (node.phase === 'Committed') this.counts.updates++;
      if (node.phase === 'Cancelled') this.counts.cancelled++;
      // A half-written change has to go back, and is tried again.
      const cutShort = node.reason === 'the change was interrupted while writing files';
      if (node.phase === 'RolledBack' || (node.phase === 'Unconfirmed' && !cutShort))
        violations.push(`A good config was undone on ${describeNode(node)}.`);
    }
    if (node.phase === 'Granted' && (node.cordoned || node.taints.includes(JOINING_TAINT)))
      this.mayReboot.add(`${node.name}/${node.claim ?? ''}`);

    const away = [...this.nodes.values()].filter(
      (each) => each.pool === node.pool && isDisrupted(each) && !each.taints.includes(JOINING_TAINT),
    );
    this.mostAtOnce[node.pool] = Math.max(this.mostAtOnce[node.pool], away.length);
    if (away.length > BUDGETS[node.pool]) {
      violations.push(
        `The budget of pool ${node.pool} is ${BUDGETS[node.pool]}, and ${away.length} nodes are disrupted at revision ${node.revision}: ${away.map(describeNode).join(', ')}.`,
      );
    }
    return violations;
  }
}
