import { setTimeout as delay } from 'node:timers/promises';
import { type Context, type Figure, median } from '../figure.js';
import { SERVICES, Testbed } from '../fleet/testbed.js';
import { residentMiB } from '../usage.js';

const MINUTES = 15;
const SIMULATED_NODES = 50;
const PAUSE_MS = 1000;
const WATCHED = [...SERVICES, 'agent-node-1', 'redis'];

/**
 * Rolls one change after another out to real and simulated agents, while nodes come and go.
 * The first third is for the heaps to find their
 * size, so growth is from the median of the second to that of the last.
 */
export function soak(context: Context): Promise<Figure[]> {
  return Testbed.run(context, { nodes: 2, admission: true }, async (bed) => {
    await bed.addNodes(SIMULATED_NODES, '20%');
    const started = performance.now();
    const minute = (): number => Math.floor((performance.now() - started) / 60_000);
    const samples: { minute: number; name: string; size: number }[] = [];
    let rollouts = 0;
    for (; minute() < MINUTES; rollouts++) {
      await bed.rollOut();
      await bed.churn();
      for (const name of WATCHED)
        samples.push({ minute: minute(), name, size: residentMiB(bed.cluster.process(name).pid) });
      await delay(PAUSE_MS, undefined, context);
    }
    context.note(`${rollouts} rollouts to ${bed.cluster.nodes.length} nodes`);
    return WATCHED.map((name) => {
      const during = (from: number, to: number): number =>
        median(
          samples
            .filter((each) => each.name === name && each.minute >= from && each.minute < to)
            .map(({ size }) => size),
        );
      const minutes = Array.from({ length: MINUTES }, (_, index) => Math.round(during(index, index + 1)));
      context.note(`${name}, MiB in each minute: ${minutes.join(' ')}`);
      const growth = 100 * (during((2 * MINUTES) / 3, MINUTES) / during(MINUTES / 3, (2 * MINUTES) / 3) - 1);
      return { what: `Growth of ${name} in the soak`, value: growth, unit: '%', goal: 2 };
    });
  });
}
