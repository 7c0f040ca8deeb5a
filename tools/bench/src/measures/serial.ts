import { setTimeout as delay } from 'node:timers/promises';
import { type Context, type Figure, median } from '../figure.js';
import { floorOf } from '../fleet/floor.js';
import { Testbed } from '../fleet/testbed.js';
import { timeRollout } from '../fleet/timed.js';
import { total, type Writes } from '../fleet/writes.js';

const NODES = 20;
const TRIALS = 5;
/** Longer than the pause between two writes of a pool's status. */
const PAUSE_MS = 1500;

export function oneAtATime(context: Context): Promise<Figure[]> {
  return Testbed.run(context, { nodes: 0 }, async (bed) => {
    await bed.addNodes(NODES, 1);
    const trials: [number, Writes][] = [];
    await delay(PAUSE_MS, undefined, context);
    while (trials.length < TRIALS) trials.push(await timeRollout(bed, context));
    await bed.stopHostkeel();
    const floors: number[] = [];
    for (const [, writes] of trials) floors.push((await floorOf(bed.kube, writes, 1)) / 1000);
    const writesPerNode = median(trials.map(([, writes]) => total(writes))) / NODES;
    return [
      {
        what: '20 nodes, one at a time',
        value: median(trials.map(([seconds]) => seconds)),
        unit: 's',
        goal: 3,
        floor: median(floors),
      },
      { what: 'API writes per node, 20 nodes one at a time', value: writesPerNode, unit: '', goal: 6 },
    ];
  });
}
