import { parse } from 'smol-toml';
import * as z from 'zod';

const mirror = z.object({ location: z.string().default(''), 'pull-from-mirror': z.string().default('') });

const registry = z.object({
  prefix: z.string().default(''),
  location: z.string().default(''),
  blocked: z.boolean().default(false),
  insecure: z.boolean().default(false),
  'mirror-by-digest-only': z.boolean().default(false),
  mirror: z.array(mirror).default([]),
});
type Registry = z.infer<typeof registry>;

const registriesConf = z.object({
  'unqualified-search-registries': z.array(z.string()).default([]),
  registry: z.array(registry).default([]),
});

/** Whether every image that a pod already runs would still come from the same place. */
export function isSafeRegistriesEdit(before: string, after: string): boolean {
  const [old, now] = [read(before), read(after)];
  if (!old || !now) return false;
  const searched = now['unqualified-search-registries'];
  const [known, wanted] = [byScope(old.registry), byScope(now.registry)];
  return (
    old['unqualified-search-registries'].every((name, index) => searched[index] === name) &&
    [...known.keys()].every((scope) => wanted.has(scope)) &&
    [...wanted].every(([scope, entry]) => {
      const former = known.get(scope);
      return former ? isSafeEdit(former, entry) : isSafeAddition(entry);
    })
  );
}

function read(text: string): z.infer<typeof registriesConf> | undefined {
  try {
    return registriesConf.parse(parse(text));
  } catch {
    return undefined;
  }
}

function byScope(registries: readonly Registry[]): Map<string, Registry> {
  return new Map(registries.map((entry) => [entry.prefix || entry.location, entry]));
}

function isSafeAddition(entry: Registry): boolean {
  return entry.mirror.length === 0
    ? entry['mirror-by-digest-only']
    : entry.mirror.every((each) => each['pull-from-mirror'] === 'digest-only');
}

function isSafeEdit(old: Registry, now: Registry): boolean {
  const uses = (entry: Registry): Map<string, string> =>
    new Map(entry.mirror.map((each) => [each.location, each['pull-from-mirror']]));
  const [known, wanted] = [uses(old), uses(now)];
  return (
    (['prefix', 'location', 'blocked', 'insecure'] as const).every((field) => old[field] === now[field]) &&
    [...known.keys()].every((location) => wanted.has(location)) &&
    [...wanted].every(
      ([location, use]) =>
        use === 'digest-only' ||
        (known.has(location) ? known.get(location) === use : now['mirror-by-digest-only']),
    )
  );
}
