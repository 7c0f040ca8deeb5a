import { isDeepStrictEqual } from 'node:util';
import type { MachineConfig } from '@hostkeel/api';
import { groupBy, isSecretUrl } from '@hostkeel/ignition';
import type { DiffSide } from './diff/diff.js';
import { type Item, itemsOf } from './diff/state.js';
import type { When } from './extras/schema.js';
import { variantsOf, withVariants } from './extras/variants.js';
import { digestOf } from './identity.js';
import { entryKey, type Origin, type Provenance } from './provenance.js';
import { recordedOrigins } from './recorded-origins.js';
import { sourcesOf, withSources } from './sources.js';

/** What a pool's MachineConfigs render to now, with their sources not yet settled. */
export interface Today extends DiffSide {
  /** The stored config is the pool's latest, so a MachineConfig that was renamed since goes by its new name. */
  isLatest: boolean;
}

/**
 * A stored config with what is known of its origins: its own record, or else today's MachineConfigs for each
 * entry that they give exactly. Any other entry has the rendered config itself as its origin.
 */
export function storedSide(rendered: MachineConfig, today?: Today): DiffSide {
  const recorded = recordedOrigins(rendered);
  const proven = today && (today.isLatest || !recorded) ? provenBy(today, rendered) : [];
  return { rendered, provenance: new Map([...(recorded ?? ownOrigins(rendered)), ...proven]) };
}

function provenBy({ rendered, provenance = new Map() }: DiffSide, stored: MachineConfig): Provenance {
  const references = sourcesOf(stored)
    .filter(isSecretUrl)
    .map((url) => [url, url.replace(/\?.*/, '')] as const);
  const unpinned = withSources(stored, new Map(references));
  const views = conditionsIn(rendered, stored).map((when) =>
    [rendered, unpinned].map((config) => groupBy(itemsUnder(config, when), keyOf)),
  );
  return new Map(
    [...provenance].filter(([key]) => views.every(([a, b]) => isDeepStrictEqual(a?.get(key), b?.get(key)))),
  );
}

/** Without these, a diff would blame a config on the other side for what an unknown one did on this side. */
function ownOrigins(rendered: MachineConfig): Provenance {
  const config = rendered.metadata.name;
  const origins = conditionsIn(rendered).flatMap((when) =>
    itemsUnder(rendered, when).map((item): Origin => ({ ...item, config, when, path: [] })),
  );
  return groupBy(origins, keyOf);
}

/** Each condition once, after none at all. */
function conditionsIn(...configs: MachineConfig[]): (When | undefined)[] {
  const all = [undefined, ...configs.flatMap(variantsOf).map(({ when }) => when)];
  return [...new Map(all.map((when) => [digestOf(when), when])).values()];
}

function itemsUnder(config: MachineConfig, condition: When | undefined): Item[] {
  return itemsOf(withVariants(config, ({ when }) => !when || digestOf(when) === digestOf(condition)));
}

function keyOf({ kind, name }: Pick<Item, 'kind' | 'name'>): string {
  return entryKey(kind, name);
}
