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
const SECOND_REPLICA = 'policy-service-2';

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
  const [floorOfAll, floorOfHalf] = [
    await connectionFloor(context.dir, LARGE),
    await connectionFloor(context.dir, LARGE / 2),
  ];
  return Testbed.run(context, { nodes: 0, replicas: { 'policy-service': 2 } }, async (bed) => {
    const memory = (what: string, name: string): Figure => ({
      what,
      value: residentMiB(bed.cluster.process(name).pid),
      unit: 'MiB',
    });
    const second = bed.cluster.process(SECOND_REPLICA);
    await second.stop();
    context.note('adding 5,000 nodes');
    await bed.addNodes(LARGE, '10%');
    const idle = await rest(bed, context);
    const figures = [
      {
        what: `API writes in ${REST_MS / 1000} s at rest, 5,000 nodes`,
        value: total(idle),
        unit: '',
        goal: 0,
      },
      {
        ...memory('policy-service at rest, alone with 5,000 nodes', 'policy-service'),
        goal: 400,
        floor: floorOfAll,
      },
      memory('config-renderer at rest, 5,000 nodes', 'config-renderer'),
    ];
    const rollout = await timeRollout(bed, context);
    figures.push(
      memory('policy-service after that rollout', 'policy-service'),
      memory('config-renderer after that rollout', 'config-renderer'),
    );

    await second.start();
    await bed.moveAgents(LARGE / 2);
    await rest(bed, context);
    figures.push({
      ...memory('policy-service at rest, one of two replicas with 5,000 nodes', SECOND_REPLICA),
      goal: 400,
      floor: floorOfHalf,
    });
    await second.stop();
    return [...(await figuresOf(bed, rollout, goal)), ...figures];
  });
}

export async function tenthAtATime(context: Context): Promise<Figure[]> {
  const first = await small({ ...context, dir: join(context.dir, 'small') });
  return [...first, ...(await large({ ...context, dir: join(context.dir, 'large') }, 6 * first[0].value))];
}
