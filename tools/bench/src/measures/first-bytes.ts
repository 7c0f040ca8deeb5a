import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { MachineConfigPools, MachineConfigs } from '@hostkeel/api';
import { floorOf } from '../fleet/floor.js';
import { configWith, DIRECTORY, Testbed } from '../fleet/testbed.js';
import { type Context, type Figure, median } from '../figure.js';

const TRIALS = 21;
const PAUSE_MS = 500;
/** What must be stored before the first byte: the config and its rendering, the target, the claim, the assignment and the grant. */
const WRITES_BEFORE = new Map([
  ['machineconfigs', 2],
  ['machineconfigpools', 1],
  ['slotledgers', 1],
  ['nodes', 2],
]);

/** With real agents and admission, from sending a new MachineConfig until its file is on some node. */
export function firstBytes(context: Context): Promise<Figure[]> {
  return Testbed.run(context, { nodes: 3, admission: true }, async (bed) => {
    const { cluster, kube } = bed;
    const times: number[] = [];
    while (times.length < TRIALS) {
      await delay(PAUSE_MS, undefined, context);
      const name = `50-trial-${times.length}`;
      const before = (await kube.get(MachineConfigPools, 'worker'))?.spec.configuration?.name;
      const paths = cluster.nodes.map((node) => join(cluster.hostRoot(node), DIRECTORY, name));
      const started = performance.now();
      await kube.create(MachineConfigs, configWith(name, name));
      await bed.until(() => paths.find(existsSync), 2);
      times.push(performance.now() - started);
      await bed.settled(before);
    }
    context.note(times.map(Math.round).join(' '));
    await cluster.kubectl(['delete', 'validatingwebhookconfigurations', '--all']);
    await bed.stopHostkeel();
    const floors: number[] = [];
    while (floors.length < TRIALS) floors.push(await floorOf(kube, WRITES_BEFORE, 1));
    return [
      {
        what: 'MachineConfig created to bytes on the first node',
        value: median(times),
        unit: 'ms',
        goal: 400,
        floor: median(floors),
      },
    ];
  });
}
