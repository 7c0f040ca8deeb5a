import {
  buildInput,
  type BuildSettings,
  buildSettings,
  type ControllerConfig,
  ControllerConfigs,
  parseImageReference,
} from '@hostkeel/api';
import {
  checkReference,
  describeImageFinding,
  type ImageFinding,
  type ImagePlan,
  planImage,
} from '@hostkeel/image';
import { quote, readShape, shape } from '@hostkeel/ignition';
import { customPoolSelector, knownPools, selectConfigs } from '@hostkeel/render';
import { poolOf } from '../choose-pool.js';
import type { Io } from '../command.js';
import { type Diagnostic, diagnosticOf, explainedBy, report } from '../diagnostics.js';
import { displayName } from '../input/files.js';
import type { Inputs } from '../input/inputs.js';
import { type OSConfigInput, readOSConfigs } from '../input/os-configs.js';
import { merge, type Selection, settleSources } from '../merge.js';
import { diagnose, misspeltRoles } from '../render-findings.js';
import { renderingOf } from '../rendering.js';

export type PlannedBuild = Extract<ImagePlan, { ok: true }> & {
  /** The MachineOSConfig's. */
  name: string;
  settings: BuildSettings;
  machineConfig: string;
  repository: string;
  tag: string;
};

/** Plans a build for each MachineOSConfig, or for that of one pool. It prints every finding, and throws if any is an error. */
export async function planBuilds(
  inputs: Inputs,
  { pool: only, arch: architectures }: { pool?: string; arch: readonly string[] },
  io: Io,
): Promise<PlannedBuild[]> {
  const { osConfigs, diagnostics } = readOSConfigs(inputs);
  const early = [...inputs.diagnostics, ...diagnostics, ...misspeltRoles(inputs)];
  const merged = explainedBy(early, io, () =>
    choose(inputs, osConfigs, only).map((each) => {
      const settings = buildSettings(each.config);
      return { ...each, settings, result: merge(inputs, select(inputs, settings.pool)) };
    }),
  );
  const chosen = await Promise.all(
    merged.map(async (each) => ({
      ...each,
      result: await settleSources(inputs, each.result, { ifMissing: 'warn' }),
    })),
  );
  const { defaults, problems } = readDefaults(inputs);
  report([...early, ...problems, ...chosen.flatMap(({ result }) => diagnose(inputs, result))], io);

  return chosen.map(({ config, settings, result }) => {
    const { pool, pushSpec } = settings;
    if (result.order.length === 0) {
      io.err(`warning: the pool ${pool} selects none of the MachineConfigs, so its config is empty\n`);
    }
    const { rendered } = renderingOf(pool, result);
    const input = buildInput(config, rendered, defaults);
    const plan = planImage({ config, input, pool, rendered, architectures, maxBytes: Infinity });
    if (!plan.ok) throw new Error(describeErrors(plan.findings));
    // Two pools may share a repository, and one must not take the other's tag.
    const tag = tagOf(pushSpec);
    const shared = osConfigs.some((other) => {
      const theirs = buildSettings(other.config).pushSpec;
      const sameRepository = parseImageReference(theirs)?.repository === input.repository;
      return other.config !== config && sameRepository && tagOf(theirs) === tag;
    });
    return {
      ...plan,
      name: config.metadata.name,
      settings,
      machineConfig: rendered.metadata.name,
      repository: input.repository,
      tag: shared ? `${tag}-${pool}` : tag,
    };
  });
}

function tagOf(pushSpec: string): string {
  return parseImageReference(pushSpec)?.tag ?? 'latest';
}

function describeErrors(findings: readonly ImageFinding[]): string {
  return findings
    .filter(({ severity }) => severity === 'error')
    .map(describeImageFinding)
    .join('. ');
}

function choose({ paths }: Inputs, all: readonly OSConfigInput[], pool?: string): readonly OSConfigInput[] {
  if (all.length === 0) {
    throw new Error(
      `no MachineOSConfig in ${paths.map(displayName).join(', ')}; add one that says what to build`,
    );
  }
  const pools = all.map(({ config }) => config.spec.machineConfigPool.name);
  if (pool === undefined) return all;
  if (pools.includes(pool)) return all.filter((_, index) => pools[index] === pool);
  throw new Error(
    `no MachineOSConfig is for the pool ${quote(pool)}; give --pool one of ${pools.join(', ')}`,
  );
}

/** A pool that the input does not define is a custom one, with the role of its name. */
function select({ configs, rendered, pools }: Inputs, pool: string): Selection {
  const [own, ...more] = rendered.filter((config) => poolOf(config) === pool);
  if (configs.length === 0 && rendered.length > 0) {
    if (own && more.length === 0) return { pool, configs: [own], adopted: true };
    throw new Error(`give one rendered config of the pool ${pool}, or the MachineConfigs behind it`);
  }
  const known = knownPools(pools, configs);
  const selector = known.has(pool) ? known.get(pool) : customPoolSelector(pool);
  return { pool, configs: selectConfigs(selector, configs) };
}

function readDefaults({ others }: Inputs): { defaults: ControllerConfig['spec']; problems: Diagnostic[] } {
  const document = others.findLast(({ object }) => object.kind === ControllerConfigs.kind);
  const problems: Diagnostic[] = [];
  const read = (field: string): string | undefined => {
    if (!document || !shape.isRecord(document.object.spec)) return undefined;
    const { value, findings } = readShape(shape.text, document.object.spec[field], ['spec', field]);
    const bad = value ? checkReference(value, ['spec', field]) : findings;
    problems.push(...bad.map((finding) => diagnosticOf(document, finding)));
    return value;
  };
  const defaults = {
    baseOSContainerImage: read('baseOSContainerImage'),
    baseOSExtensionsContainerImage: read('baseOSExtensionsContainerImage'),
  };
  return { defaults, problems };
}
