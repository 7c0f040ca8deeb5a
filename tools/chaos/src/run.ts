import { Changes } from './changes.js';
import { unsettled } from './end-state.js';
import { rebootsOf, rebootViolations } from './hosts.js';
import { inflict, noFaults } from './inflict.js';
import { scenery } from './objects.js';
import type { Report } from './report.js';
import { scheduleOf } from './schedule.js';
import { Stage } from './stage.js';
import { keepUpsetting, keptObjects } from './tampering.js';
import { expectNone, type Trial } from './trial.js';

const SETTLE_POLL_MS = 500;
const PROGRESS_EVERY = 25;

export interface RunOptions {
  faults: number;
  nodes: number;
  withoutSlotCheck?: boolean;
}

/** Both pools start with more nodes than their budgets. */
async function populate(stage: Stage, nodes: number): Promise<void> {
  const items = scenery(nodes);
  await stage.cluster.kubectl(
    ['apply', '--server-side', '--filename', '-'],
    JSON.stringify({ apiVersion: 'v1', kind: 'List', items }),
  );
  await Promise.all(
    Array.from({ length: nodes }, (_, index) => stage.addNode(index % 2 === 0 ? 'wide' : 'worker')),
  );
  await stage.trial.persist(
    'the cluster to start',
    async () => expectNone(await unsettled(stage)),
    SETTLE_POLL_MS,
  );
}

export async function runTrial(
  trial: Trial,
  options: RunOptions,
  say: (text: string) => void,
): Promise<Report> {
  const stage = await Stage.start(trial, options.withoutSlotCheck === true);
  const { watcher, cluster } = stage;
  const [changes, kept, faults] = [new Changes(stage), keptObjects(stage.kube), noFaults()];
  const upsets = { secrets: 0, sccs: 0 };
  let started = performance.now();

  async function play(): Promise<void> {
    await populate(stage, options.nodes);
    started = performance.now();
    let over = false;
    const going = (): boolean => !over;
    const work = [
      changes.keepMaking(going),
      ...kept.map((each) => keepUpsetting(stage, each, going, () => upsets[each.kind]++)),
    ].map((each) => trial.guard(each));
    await inflict(stage, scheduleOf(trial.seed, options.faults), faults, (count) => {
      if (count % PROGRESS_EVERY === 0) say(`${count} faults, ${watcher.counts.updates} node updates`);
    });
    over = true;
    await Promise.all(work);
    await trial.persist(
      'the cluster to come to rest',
      async () => {
        expectNone(changes.lagging());
        expectNone((await Promise.all([unsettled(stage), ...kept.map((each) => each.problems())])).flat());
      },
      SETTLE_POLL_MS,
    );
    trial.fail(
      cluster.nodes.flatMap((node) =>
        rebootViolations(node, rebootsOf(cluster.hostRoot(node)), watcher.mayReboot),
      ),
    );
  }

  await trial.guard(play());
  const seconds = Math.round((performance.now() - started) / 1000);
  await stage.stop();
  const reboots = cluster.nodes.flatMap((node) => rebootsOf(cluster.hostRoot(node))).length;
  return {
    seed: trial.seed,
    seconds,
    faults,
    changes: changes.counts,
    nodes: { ...watcher.counts, reboots },
    mostAtOnce: watcher.mostAtOnce,
    upsets,
    violations: trial.violations,
  };
}
