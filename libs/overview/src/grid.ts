import { NODE_STATES, type NodeRow, type NodeState } from './rows.js';

export interface Zone {
  /** Absent for the nodes that have no zone label. */
  name?: string;
  nodes: NodeRow[];
}

const collator = new Intl.Collator('en', { numeric: true });

/** Puts node-2 before node-10. */
export function byName(a: { name: string }, b: { name: string }): number {
  return collator.compare(a.name, b.name);
}

/** Each word of the query must be somewhere in what the grid knows of the node. */
export function searchNodes(nodes: readonly NodeRow[], query: string): readonly NodeRow[] {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length === 0) return nodes;
  return nodes.filter(({ name, pool, zone, state, message, current }) => {
    const text = [name, pool, zone, state, message, current].join(' ').toLowerCase();
    return words.every((word) => text.includes(word));
  });
}

/** Only the states that some node is in. */
export function countStates(nodes: readonly NodeRow[]): [NodeState, number][] {
  const counts = new Map(NODE_STATES.map((state) => [state, 0]));
  for (const { state } of nodes) counts.set(state, (counts.get(state) ?? 0) + 1);
  return [...counts].filter(([, count]) => count > 0);
}

/** The nodes keep their order, so that none moves when its state changes. */
export function zonesOf(nodes: readonly NodeRow[]): Zone[] {
  const zones = new Map<string | undefined, NodeRow[]>();
  for (const node of nodes) {
    if (!zones.get(node.zone)?.push(node)) zones.set(node.zone, [node]);
  }
  return [...zones]
    .map(([name, members]) => ({ name, nodes: members }))
    .sort(({ name: a }, { name: b }) =>
      a === undefined ? 1 : b === undefined ? -1 : collator.compare(a, b),
    );
}

/** Where a key moves the focus among `count` cells that lie in rows of `columns`. Undefined for any other key. */
export function cellAfter(key: string, index: number, count: number, columns: number): number | undefined {
  const steps = new Map([
    ['ArrowLeft', -1],
    ['ArrowRight', 1],
    ['ArrowUp', -columns],
    ['ArrowDown', columns],
    ['Home', -count],
    ['End', count],
  ]);
  const step = steps.get(key);
  if (step === undefined) return undefined;
  return key === 'ArrowUp' && index < columns ? index : Math.max(0, Math.min(count - 1, index + step));
}
