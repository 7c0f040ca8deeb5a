import { poolOfRenderedConfig } from '@hostkeel/api';
import type { DisruptionContext } from '@hostkeel/disruption';
import { plural, printable } from '@hostkeel/host-model';
import type { PlanReport } from '@hostkeel/overview';
import { type DiffSide, variantsOf } from '@hostkeel/render';
import type { NodeView } from '@hostkeel/rollout';
import { describePlatform } from '../../node/choose-node.js';
import { fitsPlatform } from '../../node/variants.js';
import { forecastForPlatform } from '../../plan/across-nodes.js';
import { costGroup, pricedOn, type Pricing } from '../../plan/cluster-costs.js';
import { audienceOf } from '../../plan/cluster-platforms.js';
import { disruptionOf, reportOf } from '../../plan/report.js';
import { describeCost } from '../../plan/words.js';

export interface Setting {
  /** The pool of the config that the diff leads to. */
  pool: string;
  context: DisruptionContext;
  /** The pool's nodes. They matter only if `isProfiled`. */
  nodes: readonly NodeView[];
  notes: readonly string[];
}

export function isProfiled(sides: readonly DiffSide[]): boolean {
  return sides.some(({ rendered }) => rendered.spec?.hostkeel);
}

/** The way between two stored configs, as if every node of the pool took it. */
export function configReport(from: DiffSide, to: DiffSide, setting: Setting): PlanReport {
  const { pool, context, nodes } = setting;
  const pricing: Pricing = { pool, context, profiled: isProfiled([from, to]), flags: {} };
  const groups = nodes.length > 0 ? costGroup({ count: nodes.length, nodes }, from, to, pricing) : [];
  const platform = audienceOf((groups.find(({ changes }) => changes > 0) ?? groups[0])?.nodes[0], {});
  const changes = forecastForPlatform(from, to, platform).map((change) => ({
    ...change,
    source: poolOfRenderedConfig(change.source ?? '') === undefined ? change.source : undefined,
  }));

  const elsewhere = groups.flatMap(({ platform: own, count, changes, cost }) =>
    own && describePlatform(own) !== describePlatform(platform) ? [{ own, count, changes, cost }] : [],
  );
  const hidesVariants = [from, to].some(({ rendered }) =>
    variantsOf(rendered).some(({ when }) => !fitsPlatform(when, platform)),
  );
  const notes = [
    ...(hidesVariants ? ['Variants for other platforms are not shown.'] : []),
    ...elsewhere.map(
      ({ own, count, changes, cost }) =>
        `${plural(count, 'node')} (${describePlatform(own)}): ${plural(changes, 'change')}; ${describeCost(cost)}.`,
    ),
    ...(changes.some(({ source }) => source === undefined)
      ? ['Where no MachineConfig is named, the rendered config does not record one.']
      : []),
    ...setting.notes,
  ];
  const report = reportOf({
    name: pool,
    from: from.rendered.metadata.name,
    to: to.rendered.metadata.name,
    changes,
    ...pricedOn(platform, pricing),
    notes: notes.map(printable),
  });
  const paid = [report.disruption, ...elsewhere.map(({ cost }) => disruptionOf(cost))];
  const most = (['drain', 'restart'] as const).find((level) => paid.includes(level));
  return { ...report, disruption: most ?? 'none' };
}
