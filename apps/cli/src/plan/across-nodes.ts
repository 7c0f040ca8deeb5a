import { isDeepStrictEqual } from 'node:util';
import { forecastChanges } from '@hostkeel/disruption';
import type { Platform } from '@hostkeel/host-model';
import { applies, type Audience, type DiffSide, narrowed, variantsOf } from '@hostkeel/render';
import { fitsPlatform, selectorText } from '../node/variants.js';
import type { PlannedChange } from './pool-plan.js';

export function forecastForNode(before: DiffSide, after: DiffSide, node: Audience): PlannedChange[] {
  const flat = (side: DiffSide): DiffSide => narrowed(side, (when) => applies(when, node));
  return forecastChanges(flat(before), flat(after));
}

/** The changes for the nodes of one platform, whatever their labels. One that not all of them get is marked. */
export function forecastForPlatform(before: DiffSide, after: DiffSide, platform: Platform): PlannedChange[] {
  const under = (selector: string): PlannedChange[] => {
    const flat = (side: DiffSide): DiffSide =>
      narrowed(
        side,
        (when) => fitsPlatform(when, platform) && ['', selector].includes(selectorText(when?.nodeSelector)),
      );
    return forecastChanges(flat(before), flat(after));
  };
  const selectors = new Set(
    [before, after]
      .flatMap(({ rendered }) => variantsOf(rendered))
      .filter(({ when }) => fitsPlatform(when, platform))
      .map(({ when }) => selectorText(when?.nodeSelector)),
  );
  const common = under('');
  const special = [...selectors]
    .filter(Boolean)
    .sort()
    .map((nodeSelector) => ({ nodeSelector, changes: under(nodeSelector) }));
  return [
    ...common.map((change) => {
      const except = special.filter(({ changes }) => !isAmong(change, changes));
      return except.length > 0
        ? { ...change, exceptNodeSelectors: except.map(({ nodeSelector }) => nodeSelector) }
        : change;
    }),
    ...special.flatMap(({ nodeSelector, changes }) =>
      changes.filter((change) => !isAmong(change, common)).map((change) => ({ ...change, nodeSelector })),
    ),
  ];
}

function isAmong(change: PlannedChange, others: readonly PlannedChange[]): boolean {
  return others.some((other) => other.name === change.name && isDeepStrictEqual(other, change));
}
