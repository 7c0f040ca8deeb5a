import { setTimeout as delay } from 'node:timers/promises';
import { floorOf } from '../fleet/floor.js';
import { Testbed } from '../fleet/testbed.js';
import { describeWrites, total, type Writes, writesDuring } from '../fleet/writes.js';
import { type Context, type Figure, median } from '../figure.js';
import { cpuSeconds, residentMiB } from '../usage.js';

const TRIALS = 5;
/** Longer than a service's periodic pass, and than it remembers a token. */
const REST_MS = 65_000;
/** Longer than the pause between two writes of a pool's status. */
const PAUSE_MS = 1500;
const PROCESSES = ['policy-service', 'config-renderer', 'kube-apiserver', 'etcd', 'redis'];

/** One rollout. It notes where the processor's time went, the simulated agents being this process. */
async function timed(bed: Testbed, { note }: Context): Promise<[number, Writes]> {
  const names = [...PROCESSES, 'agents'];
  const used = (): number[] =>
    [...PROCESSES.map((name) => bed.cluster.process(name).pid), process.pid].map(cpuSeconds);
  const [[ms, before, after], writes] = await writesDuring(bed.cluster, async () => {
    const start = used();
    return [await bed.rollOut(), start, used()] as const;
  });
  const shares = names.map(
    (name, index) => `${name} ${((after[index] ?? 0) - (before[index] ?? 0)).toFixed(1)} s`,
  );
  note(
    `${bed.cluster.nodes.length} nodes in ${(ms / 1000).toFixed(2)} s; ${describeWrites(writes)}; CPU: ${shares.join(', ')}`,
  );
  return [ms, writes];
}

export function oneAtATime(context: Context): Promise<Figure[]> {
  const nodes = 20;
  return Testbed.run(context, { nodes: 0 }, async (bed) => {
    await bed.growTo(nodes, 1);
    const trials: [number, Writes][] = [];
    while (trials.length < TRIALS) {
      await delay(PAUSE_MS, undefined, context);
      trials.push(await timed(bed, context));
    }
    await bed.stopHostkeel();
    const floors: number[] = [];
    for (const [, writes] of trials) floors.push(await floorOf(bed.kube, writes, 1));
    return [
      {
        what: '20 nodes, one at a time',
        value: median(trials.map(([ms]) => ms)) / 1000,
        unit: 's',
        goal: 3,
        floor: median(floors) / 1000,
      },
      {
        what: 'API writes per node, 20 nodes one at a time',
        value: median(trials.map(([, writes]) => total(writes))) / nodes,
        unit: '',
        goal: 6,
      },
    ];
  });
}

function wideRollout(
  context: Context,
  nodes: number,
): Promise<{ seconds: number; floor: number; others: Figure[] }> {
  const size = `${nodes.toLocaleString('en')} nodes`;
  return Testbed.run({ ...context, dir: `${context.dir}/${nodes}` }, { nodes: 0 }, async (bed) => {
    const memory = (service: string, when: string): Figure => ({
      what: `${service} ${when}, ${size}`,
      value: residentMiB(bed.cluster.process(service).pid),
      unit: 'MiB',
      goal: service === 'policy-service' ? 400 : undefined,
    });
    context.note(`adding ${size}`);
    await bed.growTo(nodes, '10%');
    context.note('resting');
    const [, idle] = await writesDuring(bed.cluster, () => delay(REST_MS, undefined, context));
    const resting = [memory('policy-service', 'at rest'), memory('config-renderer', 'at rest')];
    const [ms, writes] = await timed(bed, context);
    const others = [
      { what: `API writes per node, ${size}`, value: total(writes) / nodes, unit: '', goal: 6 },
      { what: `API writes in ${REST_MS / 1000} s at rest, ${size}`, value: total(idle), unit: '', goal: 0 },
      ...resting,
      memory('policy-service', 'at the end of the rollout'),
    ];
    await bed.stopHostkeel();
    return { seconds: ms / 1000, floor: (await floorOf(bed.kube, writes, nodes / 10)) / 1000, others };
  });
}

export async function tenthAtATime(context: Context): Promise<Figure[]> {
  const small = await wideRollout(context, 1000);
  const large = await wideRollout(context, 5000);
  return [
    { what: '1,000 nodes, 10% at a time', value: small.seconds, unit: 's', goal: 45, floor: small.floor },
    {
      what: '5,000 nodes, 10% at a time',
      value: large.seconds,
      unit: 's',
      goal: 6 * small.seconds,
      floor: large.floor,
    },
    ...small.others.slice(0, 1),
    ...large.others,
  ];
}
