import {
  type ConditionUpdate,
  inputsDigest,
  type MachineConfig,
  type MachineConfigPool,
  MachineConfigPools,
  MachineConfigs,
  MachineOSConfigs,
  type ObjectMeta,
  osConfigOf,
  ownedBy,
  PoolAnnotation,
  poolOfRenderedConfig,
  selectorMatcher,
  setConditions,
} from '@hostkeel/api';
import { type CentralService, type Controller, on, sameJson } from '@hostkeel/controller';
import {
  ClusterSources,
  formatVersions,
  hasCode,
  readBuilds,
  selectedConfigs,
  versionsOf,
} from '@hostkeel/kube';
import type { Registry } from '@hostkeel/plugin-api';
import {
  entryKey,
  isIntact,
  layer,
  type Layered,
  type Provenance,
  withRecordedOrigins,
} from '@hostkeel/render';
import { Bursts } from './bursts.js';
import { type Caches, poolNames, type SourceMark } from './caches.js';
import { generateWhatCan } from './generators/controller.js';
import { type PinOutcome, sourcePinner } from './pin-outcome.js';
import { poolPatch, type Rendering } from './pool-patch.js';
import { declaredDigest, isFromOtherRelease, releaseOutcome } from './release.js';
import type { RemoteContents } from './remote-contents.js';
import { listLines, renderHappenings, renderOutcome, targetFor } from './render-outcome.js';

/**
 * Reads pools, MachineConfigs, their sources and builds. Writes rendered configs, their snapshots, each pool's
 * target, and RenderDegraded.
 */
export function renderController(
  { kube, log, events }: CentralService,
  caches: Caches,
  plugins: Registry,
  generators: readonly Controller[],
  contents: RemoteContents,
): Controller {
  const schemes = new Set(plugins.sources.keys());
  const bursts = new Bursts();
  const pin = sourcePinner(kube, plugins, contents);

  function poolsConcerned({ name, labels }: ObjectMeta): string[] {
    const owner = poolOfRenderedConfig(name);
    if (owner) {
      const pool = caches.pools.get(owner);
      const needed = [pool?.spec.configuration?.name, pool?.metadata.annotations?.[PoolAnnotation.buildFrom]];
      return needed.includes(name) ? [owner] : [];
    }
    const pools = caches.pools
      .list()
      .filter(({ spec }) => selectorMatcher(spec.machineConfigSelector)(labels));
    const names = pools.map(({ metadata }) => metadata.name);
    for (const pool of names) bursts.note(pool, performance.now());
    return names;
  }

  function poolsReading({ object, owners }: SourceMark): string[] {
    const readers = caches.pools.list().filter((pool) => object in versionsOf(pool));
    const names = readers.map(({ metadata }) => metadata.name);
    for (const pool of names) bursts.note(pool, performance.now());
    return [...names, ...owners.flatMap((owner) => poolOfRenderedConfig(owner) ?? [])];
  }

  async function store(
    pool: MachineConfigPool,
    rendered: MachineConfig,
    origins: Provenance,
  ): Promise<MachineConfig> {
    const { name } = rendered.metadata;
    const stored = await kube.get(MachineConfigs, name);
    if (stored && isIntact(stored)) return stored;
    // The CRD forbids edits, but someone may have created other contents under the name.
    if (stored) await kube.delete(MachineConfigs, stored.metadata);
    const metadata = { ...rendered.metadata, ownerReferences: ownedBy(MachineConfigPools, pool) };
    const created = await kube.create(
      MachineConfigs,
      withRecordedOrigins({ ...rendered, metadata }, origins),
    );
    log.info({ pool: pool.metadata.name, config: name }, 'rendered a config');
    events.emit(MachineConfigPools, pool, [
      { reason: 'RenderedConfigGenerated', message: `Rendered ${name}` },
    ]);
    return created;
  }

  async function record(pool: MachineConfigPool, rendering: Rendering): Promise<MachineConfigPool> {
    const patch = poolPatch(pool, rendering);
    return patch ? kube.patch(MachineConfigPools, pool.metadata, patch) : pool;
  }

  async function report(
    pool: MachineConfigPool,
    condition: Omit<ConditionUpdate, 'type'>,
  ): Promise<MachineConfigPool> {
    const conditions = setConditions(
      pool.status?.conditions,
      [{ ...condition, type: 'RenderDegraded' }],
      new Date(),
    );
    if (sameJson(conditions, pool.status?.conditions)) return pool;
    if (condition.status) log.warn({ pool: pool.metadata.name, cause: condition.message }, 'cannot render');
    const written = await kube.replace(
      MachineConfigPools,
      { ...pool, status: { ...pool.status, conditions } },
      'status',
    );
    events.emit(MachineConfigPools, written, renderHappenings(pool, condition));
    return written;
  }

  return {
    name: 'render',
    concurrency: 2,
    triggers: [
      on(caches.configs, poolsConcerned),
      on(caches.secrets, poolsReading),
      on(caches.configMaps, poolsReading),
      on(
        caches.pools,
        ({ metadata }) => [metadata.name],
        // A source that changed before the pool named it would otherwise be missed.
        ({ metadata: { uid, generation, annotations } }) => [
          uid,
          generation,
          annotations?.[PoolAnnotation.pin],
          annotations?.[PoolAnnotation.sources],
        ],
      ),
      on(
        caches.osConfigs,
        ({ pool }) => [pool],
        (config) => config,
      ),
      on(caches.builds, (osConfig) => [caches.osConfigs.get(osConfig)?.pool ?? []].flat()),
      on(
        caches.defaultImages,
        () => caches.osConfigs.list().map(({ pool }) => pool),
        (images) => images,
      ),
    ],
    keys: () => poolNames(caches),
    async reconcile(name) {
      const recheckMs = bursts.remainingMs(name, performance.now());
      if (recheckMs > 0) return { recheckMs };
      const pool = await kube.get(MachineConfigPools, name);
      if (!pool || pool.metadata.deletionTimestamp) return undefined;
      // All that a new release generates must be there before its first rendering is compared with the last one.
      if (isFromOtherRelease(pool)) {
        for (const { keys, reconcile } of generators) for (const key of keys()) await reconcile(key);
      } else if (!pool.spec.configuration?.name) await generateWhatCan(generators);
      const [selected, osConfigs] = await Promise.all([
        selectedConfigs(kube, pool),
        kube.list(MachineOSConfigs),
      ]);
      const config = osConfigOf(name, osConfigs);
      const inputs = inputsDigest(selected, config);
      const outcome = renderOutcome(pool, selected, schemes);
      const objects = new ClusterSources(kube);
      const pinned: PinOutcome = outcome.rendered ? await pin(outcome.rendered, objects) : outcome;
      const sources = formatVersions(objects.versions);
      if (!pinned.rendered) {
        const { reason, message, recheckMs, waiting = false } = pinned;
        const reported = await report(pool, { status: !waiting, reason, message });
        if (!waiting) await record(reported, { inputs, sources, build: config ? undefined : {} });
        return recheckMs === undefined ? undefined : { recheckMs };
      }
      const { rendered } = pinned;
      const {
        order = [],
        warnings = [],
        provenance = new Map<string, never>(),
      } = outcome.rendered ? outcome : {};
      const { target, awaited }: Layered = config
        ? layer(rendered, { config, ...(await readBuilds(kube)) }, pool.status?.configuration?.name)
        : { target: rendered };
      try {
        const stored = [await store(pool, rendered, provenance)];
        if (target && target !== rendered) {
          // The built image is no MachineConfig's doing.
          const origins = [...provenance].filter(([key]) => key !== entryKey('osImage', ''));
          stored.push(await store(pool, target, new Map(origins)));
        }
        await objects.keep(stored);
      } catch (error) {
        if (hasCode(error, 400, 403, 413, 422, 500)) {
          await report(pool, {
            status: true,
            reason: 'NotStored',
            message: `the API server refused the rendered config: ${error.message}`,
          });
        }
        throw error;
      }
      const reason = warnings.length > 0 ? 'RenderedWithWarnings' : 'Rendered';
      const release =
        target &&
        releaseOutcome(pool, target.metadata.name, declaredDigest(selected, config), awaited !== undefined);
      const pointed = await record(pool, {
        inputs,
        sources,
        target: target && targetFor(pool, target.metadata.name, order, release?.pin),
        release,
        build: { from: config && rendered.metadata.name, awaited },
      });
      await report(pointed, { status: false, reason, message: listLines(warnings) });
      return undefined;
    },
  };
}
