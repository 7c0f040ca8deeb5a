import { byName } from './grid.js';
import type { NodeRow, Step } from './rows.js';

export interface Bar {
  name: string;
  node: NodeRow;
  steps: readonly Step[];
  /** In milliseconds since 1970. */
  start: number;
  /** Absent while it runs. */
  end?: number;
}

export function startOf({ started }: Step): number {
  return Date.parse(started);
}

/** Undefined while it runs. A refusal has no length. */
export function endOf({ outcome, started, ended = started }: Step): number | undefined {
  // The times come from several replicas, whose clocks differ.
  return outcome === 'running' ? undefined : Math.max(Date.parse(started), Date.parse(ended));
}

/** One bar for each node whose latest update is to `config`, in the order that they began. */
export function barsOf(nodes: readonly NodeRow[], config: string): Bar[] {
  return nodes
    .flatMap((node) => {
      const steps = node.update?.config === config ? node.update.steps : [];
      const [first, last] = [steps[0], steps.at(-1)];
      return first && last ? { name: node.name, node, steps, start: startOf(first), end: endOf(last) } : [];
    })
    .sort((a, b) => a.start - b.start || byName(a, b));
}

const [SECOND, MINUTE, HOUR] = [1000, 60_000, 3_600_000];
const TICKS = [
  ...[20, 50, 100, 200, 500],
  ...[SECOND, MINUTE].flatMap((unit) => [1, 2, 5, 10, 15, 30].map((count) => count * unit)),
  ...[1, 2, 3, 6, 12, 24].map((count) => count * HOUR),
];
const MOST_TICKS = 6;

export interface Axis {
  start: number;
  /** A whole number of ticks, so that a running bar grows for a while before the scale changes. */
  lengthMs: number;
  /** In milliseconds after the start. */
  ticks: number[];
}

export function axisOf(bars: readonly Bar[], now: number): Axis {
  const start = bars[0]?.start ?? now;
  const span = bars.reduce((most, { end = now }) => Math.max(most, end - start), 1);
  const tick =
    TICKS.find((each) => each * MOST_TICKS >= span) ?? Math.ceil(span / MOST_TICKS / (24 * HOUR)) * 24 * HOUR;
  const count = Math.ceil(span / tick);
  return { start, lengthMs: count * tick, ticks: Array.from({ length: count }, (_, index) => index * tick) };
}
