import {
  BUILT_IN_POOLS,
  HOSTKEEL_GROUP,
  type MachineConfigPool,
  type Resource,
  typeMeta,
} from '@hostkeel/api';
import type { Generator, GeneratorInput, GeneratorPool, GeneratorRequest } from './generator.js';
import { keyOf } from './ownership.js';

/** What there is beside a generator's object. It is shown only the kinds that it asks for. */
export interface Surroundings extends Partial<Omit<GeneratorRequest<GeneratorInput>, 'object'>> {
  /** The schemes of sources that its configs may use. Absent means any. */
  schemes?: { has(scheme: string): boolean };
}

/** A built-in pool counts while it is missing, or its configs would go for the moment until it is made again. */
export function generatorPools(pools: readonly MachineConfigPool[]): GeneratorPool[] {
  const present = pools.filter(({ metadata }) => !metadata.deletionTimestamp);
  const byName = new Map([...BUILT_IN_POOLS, ...present].map((pool) => [pool.metadata.name, pool]));
  return [...byName.values()].map(({ metadata: { name, labels = {} }, spec: { machineConfigSelector } }) => ({
    name,
    labels,
    machineConfigSelector,
  }));
}

/** Any version of the kind counts. */
export function isOfKind(object: { apiVersion?: string; kind?: string }, { group, kind }: Resource): boolean {
  return object.kind === kind && (object.apiVersion?.replace(/(?:^|\/)[^/]*$/, '') ?? group) === group;
}

export function readsField({ input }: Generator, field: string): boolean {
  return input.fields?.includes(field) ?? true;
}

/** A copy in a fixed order, so that no generator can disturb another, or depend on how things were listed. */
export function requestFor(
  generator: Generator,
  object: GeneratorInput,
  { pools = [], related = [] }: Surroundings,
): GeneratorRequest<GeneratorInput> {
  const { resource: own, related: kinds = [] } = generator.input;
  const shown = (resource: Resource, { metadata, spec }: GeneratorInput): GeneratorInput => {
    const { name, namespace, labels, annotations = {} } = metadata;
    // Other annotations may hold a copy of the whole object.
    const ours = Object.entries(annotations).filter(([key]) => key.startsWith(`${HOSTKEEL_GROUP}/`));
    const fields = Object.entries(spec ?? {}).filter(
      ([field]) => !isOfKind(typeMeta(resource), own) || readsField(generator, field),
    );
    return structuredClone({
      ...typeMeta(resource),
      metadata: {
        name,
        namespace,
        labels,
        ...(ours.length > 0 && { annotations: Object.fromEntries(ours) }),
      },
      spec: Object.fromEntries(fields),
    });
  };
  // The object itself comes last, and so replaces a copy that was read at another time.
  const candidates = [...related, { ...object, ...typeMeta(own) }];
  const byKey = new Map(
    kinds.flatMap((kind) =>
      candidates
        .filter((each) => isOfKind(each, kind) && !each.metadata.deletionTimestamp)
        .map((each) => [`${kind.kind} ${kind.group} ${keyOf(each.metadata)}`, shown(kind, each)] as const),
    ),
  );
  return {
    object: shown(own, object),
    pools: structuredClone([...pools]).sort((a, b) => (a.name < b.name ? -1 : 1)),
    related: [...byKey].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, each]) => each),
  };
}
