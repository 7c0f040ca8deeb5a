import { readdirSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { Label, MachineConfigPools, MachineConfigs } from '@hostkeel/api';
import { bundlePath } from '@hostkeel/programs';
import { configOf, randomFiles } from '../configs.js';
import { Testbed } from '../fleet/testbed.js';
import type { Context, Figure } from '../figure.js';
import { cpuSeconds, residentMiB } from '../usage.js';

const SETTLE_MS = 30_000;
/** Longer than every period of the agent but that of the scan for drift. */
const QUIET_MS = 65_000;
/** Long enough for a scan, and for the garbage collection that follows it. */
const SCAN_MS = 30_000;
/** The default of HOSTKEEL_DRIFT_SCAN_MS. */
const SCAN_PERIOD_MS = 300_000;
const SERVICES = [
  'policy-service',
  'config-renderer',
  'secret-canonicalizer',
  'build-controller',
  'machine-os-builder',
  'scc-reconciler',
];

/** The deepest descendant that names the bundle: machine-os-builder is the child of a runner, which names it too. */
function pidOf(service: string, pid = process.pid): number | undefined {
  const below = readdirSync(`/proc/${pid}/task`)
    .flatMap((task) => readFileSync(`/proc/${pid}/task/${task}/children`, 'utf8').match(/\d+/g) ?? [])
    .map((child) => pidOf(service, Number(child)))
    .find((found) => found !== undefined);
  const args = readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0');
  return below ?? (args.includes(bundlePath(service)) ? pid : undefined);
}

export function atRest(context: Context): Promise<Figure[]> {
  return Testbed.run(context, { nodes: 1, admission: true, builds: true, scc: true }, async (bed) => {
    const { cluster, kube } = bed;
    // machine-os-builder runs only while some pool has opted in to builds.
    const labels = { [Label.layeringEnabled]: '' };
    await kube.patch(MachineConfigPools, { name: 'master' }, { metadata: { labels } });
    const before = (await kube.get(MachineConfigPools, 'worker'))?.spec.configuration?.name;
    const files = Array.from({ length: 50 }, (_, index) => randomFiles(`group-${index}`, 10)).flat();
    await kube.create(MachineConfigs, configOf('50-many', files));
    await bed.settled(before);
    context.note('resting');
    await delay(SETTLE_MS, undefined, context);

    const agent = cluster.process('agent-node-1').pid;
    const busyMs = async (ms: number, begin?: () => void): Promise<number> => {
      const used = cpuSeconds(agent);
      begin?.();
      await delay(ms, undefined, context);
      return (cpuSeconds(agent) - used) * 1000;
    };
    const quiet = await busyMs(QUIET_MS);
    // A touch brings on the same scan as the timer does. Its cost is spread over the timer's period.
    const file = join(cluster.hostRoot('node-1'), files[0]?.path ?? '');
    const scan = await busyMs(SCAN_MS, () => utimesSync(file, new Date(), new Date()));
    context.note(
      `the agent used ${quiet.toFixed(0)} ms in ${QUIET_MS / 1000} s, and ${scan.toFixed(0)} ms for a scan`,
    );
    const share = quiet / QUIET_MS + scan / SCAN_PERIOD_MS;
    return [
      { what: 'Agent at rest, 500 files: memory', value: residentMiB(agent), unit: 'MiB', goal: 75 },
      { what: 'Agent at rest, 500 files: processor', value: 100 * share, unit: '% of a core', goal: 0.2 },
      ...SERVICES.map((service) => {
        const pid = pidOf(service);
        if (pid === undefined) throw new Error(`${service} is not running.`);
        return { what: `${service} at rest`, value: residentMiB(pid), unit: 'MiB', goal: 130 };
      }),
    ];
  });
}
