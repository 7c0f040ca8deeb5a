import { setTimeout as delay } from 'node:timers/promises';
import type { Context } from '../figure.js';
import { cpuSeconds } from '../usage.js';
import { SERVICES, type Testbed } from './testbed.js';
import { describeWrites, type Writes, writesDuring } from './writes.js';

/** Longer than any write is held back. */
const LATE_WRITES_MS = 2500;

/** One rollout: its seconds and its writes. It notes where the processor's time went, the agents being this process. */
export async function timeRollout(bed: Testbed, { note, signal }: Context): Promise<[number, Writes]> {
  const pids = new Map(
    [...SERVICES, 'kube-apiserver', 'etcd', 'redis'].map((name) => [name, bed.cluster.process(name).pid]),
  );
  pids.set('agents', process.pid);
  const [[seconds, shares], writes] = await writesDuring(bed.cluster, async () => {
    const before = [...pids].map(([name, pid]) => ({ name, pid, used: cpuSeconds(pid) }));
    const ms = await bed.rollOut();
    const spent = before.map(({ name, pid, used }) => `${name} ${(cpuSeconds(pid) - used).toFixed(1)} s`);
    await delay(LATE_WRITES_MS, undefined, { signal });
    return [ms / 1000, spent] as const;
  });
  note(
    `${bed.cluster.nodes.length} nodes in ${seconds.toFixed(2)} s; ${describeWrites(writes)}; CPU: ${shares.join(', ')}`,
  );
  return [seconds, writes];
}
