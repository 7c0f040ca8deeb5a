import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { Context, Figure } from '../figure.js';
import { connectionFloor } from '../fleet/connection-floor.js';
import { floorOf } from '../fleet/floor.js';
import { Testbed } from '../fleet/testbed.js';
import { timeRollout } from '../fleet/timed.js';
import { total, type Writes, writesDuring } from '../fleet/writes.js';
import { residentMiB } from '../usage.js';

/** Longer than a service's periodic pass, and than it remembers a token. */
const REST_MS = 65_000;
const [SMALL, LARGE] = [1000, 5000];

/** Resolves with the writes that were made meanwhile. */
async function rest(bed: Testbed, context: Context): Promise<Writes> {
  context.note('resting');
  return (await writesDuring(bed.cluster, () => delay(REST_MS, undefined, context)))[1];
}

async function figuresOf(
  bed: Testbed,
  [seconds, writes]: [number, Writes],
  goal: number,
): Promise<[Figure, Figure]> {
  const { length } = bed.cluster.nodes;
  const size = `${length.toLocaleString('en')} nodes`;
  await bed.stopHostkeel();
  const floor = (await floorOf(bed.kube, writes, length / 10)) / 1000;
  return [
    { what: `${size}, 10% at a time`, value: seconds, unit: 's', goal, floor },
    { what: `API writes per node, ${size}`, value: total(writes) / length, unit: '', goal: 6 },
  ];
}

function small(context: Context): Promise<[Figure, Figure]> {
  return Testbed.run(context, { nodes: 0 }, async (bed) => {
    await bed.addNodes(SMALL, '10%');
    await rest(bed, context);
    return figuresOf(bed, await timeRollout(bed, context), 45);
  });
}

async function large(context: Context, goal: number): Promise<Figure[]> {
  const floor = await connectionFloor(context.dir, LARGE);
  return Testbed.run(context, { nodes: 0 }, async (bed) => {
    const memory = (name: string): Figure => ({
      what: `${name} at rest, 5,000 nodes`,
      value: residentMiB(bed.cluster.process(name).pid),
      unit: 'MiB',
    });
    context.note('adding 5,000 nodes');
    await bed.addNodes(LARGE, '10%');
    await rest(bed, context);
    const rollout = await timeRollout(bed, context);
    const resting = [
      {
        what: `API writes in ${REST_MS / 1000} s at rest, 5,000 nodes`,
        value: total(await rest(bed, context)),
        unit: '',
        goal: 0,
      },
      { ...memory('policy-service'), goal: 400, floor },
      memory('config-renderer'),
    ];
    return [...(await figuresOf(bed, rollout, goal)), ...resting];
  });
}

export async function tenthAtATime(context: Context): Promise<Figure[]> {
  const first = await small({ ...context, dir: join(context.dir, 'small') });
  return [...first, ...(await large({ ...context, dir: join(context.dir, 'large') }, 6 * first[0].value))];
}
