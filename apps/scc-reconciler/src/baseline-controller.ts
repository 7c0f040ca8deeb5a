import {
  type ConfigMap,
  ConfigMaps,
  NAMESPACE,
  type Scc,
  type SccBaseline,
  SccBaselines,
  Sccs,
} from '@hostkeel/api';
import { type Controller, type ControllerService, on } from '@hostkeel/controller';
import type { Cached, KubeClient } from '@hostkeel/kube';
import { claimants, type Desired, desiredSccs, type SccNews } from '@hostkeel/scc';
import { BaselinePass } from './baseline-pass.js';

/** Pods are not watched, so a change that is held back is judged again: soon, unless listing them is costly. */
const RECHECK_MS = 3000;
const RECHECK_PER_MS_OF_WORK = 20;

export interface BaselineSources {
  baselines: Cached<SccBaseline>;
  sccs: Cached<Scc>;
  configMaps: Cached<string>;
  openShift: boolean;
}

/** Reads SCCBaselines, their ConfigMaps and SCCs. Writes SCCs, and each baseline's status and events. */
export function baselineController(
  { kube, log, events }: Pick<ControllerService, 'kube' | 'log' | 'events'>,
  { baselines, sccs, configMaps, openShift }: BaselineSources,
  onNews: (reason: string) => void,
): Controller {
  const namesWhere = (test: (baseline: SccBaseline) => unknown): string[] =>
    baselines
      .list()
      .filter(test)
      .map(({ metadata }) => metadata.name);
  const all = (): string[] => namesWhere(() => true);

  return {
    name: 'baseline',
    // Two passes at once could each rely on an SCC that the other is tightening.
    concurrency: 1,
    triggers: [
      // Any baseline may begin or end a contest for an SCC.
      on(baselines, all, ({ metadata }) => [metadata.uid, metadata.generation]),
      on(configMaps, (name) =>
        namesWhere(({ spec }) => spec.configMaps?.some((each) => each.name === name)).length > 0 ? all() : [],
      ),
      // A baseline's status may not list an SCC yet, and a pass that finds nothing to do writes nothing.
      on(sccs, all),
    ],
    keys: all,
    async reconcile(name) {
      const started = performance.now();
      const [stored, live] = await Promise.all([kube.list(SccBaselines), kube.list(Sccs)]);
      const present = stored.filter(({ metadata }) => !metadata.deletionTimestamp);
      const baseline = present.find(({ metadata }) => metadata.name === name);
      if (!baseline) return undefined;
      const configMap = await readConfigMaps(kube, present);
      const desired = desiredSccs(baseline, configMap);
      const desiredBy = (each: SccBaseline): Desired =>
        each === baseline ? desired : desiredSccs(each, configMap);
      const facts = {
        baseline,
        desired,
        live: new Map(live.map((scc) => [scc.metadata.name, scc])),
        claims: claimants(new Map(present.map((each) => [each.metadata.name, desiredBy(each)]))),
        openShift,
      };
      const announce = ({ scc, ...news }: SccNews): Promise<void> => {
        log[news.warning ? 'warn' : 'info']({ baseline: name, scc, reason: news.reason }, news.message);
        onNews(news.reason);
        return events.record(SccBaselines, baseline, news);
      };
      const steps = await new BaselinePass(kube, facts, announce).run();
      return steps.some(({ status }) => status.state === 'HeldBack')
        ? { recheckMs: Math.max(RECHECK_MS, (performance.now() - started) * RECHECK_PER_MS_OF_WORK) }
        : undefined;
    },
  };
}

/** From the API server, since a cache that is behind would have an earlier release enforced. */
async function readConfigMaps(
  kube: KubeClient,
  baselines: readonly SccBaseline[],
): Promise<(name: string) => ConfigMap | undefined> {
  const names = new Set(baselines.flatMap(({ spec }) => spec.configMaps?.map(({ name }) => name) ?? []));
  const found = await Promise.all(
    [...names].map((name) => kube.get(ConfigMaps, { namespace: NAMESPACE, name })),
  );
  return (name) => found.find((each) => each?.metadata.name === name);
}
