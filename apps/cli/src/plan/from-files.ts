import { typicalFacts } from '@hostkeel/disruption';
import { memorySnapshots } from '@hostkeel/plugin-api';
import {
  customPoolSelector,
  knownPools,
  type Pools,
  poolsSelecting,
  selectConfigs,
  unselected,
} from '@hostkeel/render';
import { ALL, eachOnce, poolOf, selectorOf } from '../choose-pool.js';
import type { Io } from '../command.js';
import { type Diagnostic, explainedBy, report } from '../diagnostics.js';
import { type Inputs, readInputs, requireConfigs, soleRendered, withGenerated } from '../input/inputs.js';
import type { InputOptions } from '../input/options.js';
import { hasAdditions, merge, mergeForNode, type Selection, settleSources } from '../merge.js';
import { chooseNode, type ChosenNode, platformIn } from '../node/choose-node.js';
import type { NodeOptions } from '../node/options.js';
import { diagnose, strayWarnings } from '../render-findings.js';
import { noteLeftOut, renderingOf } from '../rendering.js';
import { forecastForNode, forecastForPlatform } from './across-nodes.js';
import { contextOf } from './context.js';
import type { PoolPlan } from './pool-plan.js';

interface Side {
  inputs: Inputs;
  pools: Pools;
}

interface Compared {
  diagnostics: Diagnostic[];
  /** Only once the diagnostics are known to hold no error. */
  plan(io: Io): PoolPlan;
}

/** Compares two sets of files, for one pool or for every pool that either touches. */
export async function planFromFiles(
  oldPaths: readonly string[],
  newPaths: readonly string[],
  options: InputOptions & NodeOptions & { pool?: string },
  io: Io,
): Promise<PoolPlan[]> {
  const [oldFiles, newFiles] = [
    await readInputs(oldPaths, io, options),
    await readInputs(newPaths, io, options),
  ];
  const [oldInputs, newInputs] = [
    await withGenerated(oldFiles, newFiles),
    await withGenerated(newFiles, oldFiles),
  ];
  const [old, now] = [sideOf(oldInputs, newInputs), sideOf(newInputs, oldInputs)];
  const unread = [...errorsOnly(oldInputs.diagnostics), ...newInputs.diagnostics];
  const pairs = explainedBy(unread, io, () => {
    requireConfigs(newInputs, oldInputs);
    const pools = options.pool === undefined ? touchedPools(old, now) : [options.pool];
    return pools.map((pool) => [select(old, now, pool), select(now, old, pool)] as const);
  });
  const node = chooseNode(options);
  const compared = await Promise.all(
    pairs.map(([before, after]) => compare([oldInputs, before], [newInputs, after], node)),
  );
  report(
    [
      ...unread,
      ...strayWarnings(newInputs, unselected(now.pools, newInputs.configs)),
      ...compared.flatMap(({ diagnostics }) => diagnostics),
    ],
    io,
  );
  if (pairs.length === 0)
    throw new Error('no pool selects any of the MachineConfigs; give them a role label');
  return compared.map((each) => each.plan(io));
}

async function compare(
  [old, was]: [Inputs, Selection],
  [now, is]: [Inputs, Selection],
  node: ChosenNode,
): Promise<Compared> {
  const { pool } = is;
  const shared = { ifMissing: 'warn', snapshots: memorySnapshots() } as const;
  const before = await settleSources(old, merge(old, was), { ...shared, other: now, node });
  const whole = merge(now, is);
  const after = await settleSources(now, whole, { ...shared, other: old, node });
  // A template for other nodes may need values that this one lacks, so the findings come from runs of their own.
  const checked = [
    await settleSources(now, whole, { ...shared, other: old }),
    ...(hasAdditions(is) || node.described
      ? [
          await settleSources(now, mergeForNode(now, is, node, !node.labelled), {
            ...shared,
            other: old,
            node,
          }),
        ]
      : []),
  ];
  const diagnostics = [
    ...(before.rendered ? [] : errorsOnly(diagnose(old, before))),
    ...checked.flatMap((result) => diagnose(now, result)),
  ];
  const generated = old.generated.size + now.generated.size > 0;
  const platform =
    node.profiled || generated || [was, is].some(hasAdditions) ? platformIn(node.view) : undefined;
  const plan = (io: Io): PoolPlan => {
    const [from, to] = [renderingOf(pool, before), renderingOf(pool, after)];
    if (node.labelled) noteLeftOut(now, is, node, io);
    return {
      name: pool,
      from: from.rendered.metadata.name,
      to: to.rendered.metadata.name,
      changes: (node.labelled ? forecastForNode : forecastForPlatform)(from, to, node.view),
      context: { ...contextOf(now, pool, old.pools), host: platform && typicalFacts(platform, pool) },
      platform,
    };
  };
  return { diagnostics, plan };
}

/** Warnings about the old side are about what is being left behind. */
function errorsOnly(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  return diagnostics.filter(({ severity }) => severity === 'error');
}

/** A side that does not define a pool takes the other side's definition. */
function sideOf(inputs: Inputs, other: Inputs): Side {
  return {
    inputs,
    pools: knownPools([...other.pools, ...inputs.pools], [...inputs.configs, ...other.configs]),
  };
}

function touchedPools(old: Side, now: Side): string[] {
  // A rendered config speaks for one pool, and says nothing about the others.
  const sole = soleRendered(now.inputs) ?? soleRendered(old.inputs);
  if (sole) return [poolOf(sole)];
  const pools = new Set([old, now].flatMap((side) => poolsSelecting(side.pools, side.inputs.configs)));
  const idle = [old, now].some(({ inputs }) => inputs.generatorObjects.length > 0);
  return pools.size === 0 && idle ? ['worker'] : [...pools].sort();
}

function select({ inputs, pools }: Side, other: Side, pool: string): Selection {
  const sole = soleRendered(inputs);
  if (sole) return { pool, configs: [sole], adopted: true };
  const { configs } = inputs;
  const counterpart = soleRendered(other.inputs);
  // A rendered config is proof enough that its pool exists.
  if (counterpart && poolOf(counterpart) === pool && !pools.has(pool)) {
    return {
      pool,
      configs: pool === ALL ? eachOnce(inputs) : selectConfigs(customPoolSelector(pool), configs),
    };
  }
  const selector = selectorOf(pool, pools, [...configs, ...other.inputs.configs]);
  return { pool, configs: selectConfigs(selector, configs) };
}
