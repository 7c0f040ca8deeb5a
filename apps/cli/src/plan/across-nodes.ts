import { isDeepStrictEqual } from 'node:util';
import { selectorsOverlap } from '@hostkeel/api';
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
  const flat = (side: DiffSide, ...chosen: string[]): DiffSide =>
    narrowed(
      side,
      (when) => fitsPlatform(when, platform) && ['', ...chosen].includes(selectorText(when?.nodeSelector)),
    );
  const under = (...chosen: string[]): PlannedChange[] =>
    forecastChanges(flat(before, ...chosen), flat(after, ...chosen));
  const selectors = new Map(
    [before, after]
      .flatMap(({ rendered }) => variantsOf(rendered))
      .flatMap(({ when }) =>
        when?.nodeSelector && fitsPlatform(when, platform)
          ? [[selectorText(when.nodeSelector), when.nodeSelector] as const]
          : [],
      ),
  );
  const common = under();
  const special = [...selectors.keys()]
    .filter(Boolean)
    .sort()
    .map((nodeSelector) => ({ nodeSelector, changes: under(nodeSelector) }));

  // Where two selectors set one entry, which of them wins can change though neither does alone.
  const setters = (special.length > 1 ? special : []).map((each) => ({
    ...each,
    entries: new Set(
      [before, after].flatMap((side) =>
        forecastChanges(flat(side), flat(side, each.nodeSelector)).map(entryOf),
      ),
    ),
  }));
  const joint = setters.flatMap((a, index) =>
    setters.slice(index + 1).flatMap((b) => {
      const known = new Set([...a.changes, ...b.changes].map(entryOf));
      const shared = new Set([...a.entries].filter((entry) => b.entries.has(entry) && !known.has(entry)));
      if (
        shared.size === 0 ||
        !selectorsOverlap(selectors.get(a.nodeSelector) ?? {}, selectors.get(b.nodeSelector) ?? {})
      )
        return [];
      return unlessRefused(() => under(a.nodeSelector, b.nodeSelector))
        .filter((change) => shared.has(entryOf(change)))
        .map((change) => ({ ...change, nodeSelector: `${a.nodeSelector},${b.nodeSelector}` }));
    }),
  );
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
    ...joint,
  ];
}

function entryOf({ kind, name }: PlannedChange): string {
  return `${kind} ${name}`;
}

/** Variants that clash cost a node nothing, since it refuses the config. */
function unlessRefused(forecast: () => PlannedChange[]): PlannedChange[] {
  try {
    return forecast();
  } catch {
    return [];
  }
}

function isAmong(change: PlannedChange, others: readonly PlannedChange[]): boolean {
  return others.some((other) => other.name === change.name && isDeepStrictEqual(other, change));
}
