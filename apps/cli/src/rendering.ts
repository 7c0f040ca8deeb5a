import { type MachineConfig, subdomain } from '@hostkeel/api';
import { printable } from '@hostkeel/host-model';
import {
  knownPools,
  type Provenance,
  type RenderResult,
  rolesOf,
  selectConfigs,
  unselected,
} from '@hostkeel/render';
import { ALL, eachOnce, impliedPoolOf, poolOf, selectorOf } from './choose-pool.js';
import type { Io } from './command.js';
import { explainedBy, report, titleOf } from './diagnostics.js';
import {
  documentOf,
  type Inputs,
  readInputs,
  requireConfigs,
  soleRendered,
  withGenerated,
} from './input/inputs.js';
import type { InputOptions } from './input/options.js';
import { mergeForNode, type Selection, settleSources } from './merge.js';
import type { ChosenNode } from './node/choose-node.js';
import { selectorsMissed } from './node/variants.js';
import { diagnose, strayWarnings } from './render-findings.js';
import type { IfMissing } from './sources.js';

export interface PoolChoice {
  pool?: string;
  all?: boolean;
}

export interface Rendering {
  pool: string;
  rendered: MachineConfig;
  provenance: Provenance;
}

export interface RenderOptions extends PoolChoice, InputOptions {
  filename: readonly string[];
}

/** Reads -f paths, chooses the pool and renders it for a node. It prints every finding, and throws if any is an error. */
export async function renderFiles(
  options: RenderOptions,
  node: ChosenNode,
  ifMissing: IfMissing,
  io: Io,
): Promise<Rendering & { inputs: Inputs; selection: Selection }> {
  const inputs = await withGenerated(await readInputs(options.filename, io, options));
  const { strays, ...selection } = explainedBy(inputs.diagnostics, io, () => {
    requireConfigs(inputs);
    return select(inputs, options);
  });
  const { pool } = selection;
  const result = await settleSources(inputs, mergeForNode(inputs, selection, node), { node, ifMissing });
  report([...inputs.diagnostics, ...strayWarnings(inputs, strays), ...diagnose(inputs, result)], io);
  if (result.order.length === 0) {
    io.err(
      `warning: the pool ${printable(pool)} selects none of the MachineConfigs, so its config is empty\n`,
    );
  }
  noteLeftOut(inputs, selection, node, io);
  return { ...renderingOf(pool, result), inputs, selection };
}

function select(inputs: Inputs, { pool: named, all }: PoolChoice): Selection & { strays: MachineConfig[] } {
  const sole = soleRendered(inputs);
  if (sole) return { pool: named ?? poolOf(sole), configs: [sole], adopted: true, strays: [] };
  const pools = knownPools(inputs.pools, inputs.configs);
  const pool = all ? undefined : (named ?? impliedPoolOf(pools, inputs));
  if (pool === undefined) {
    const configs = eachOnce(inputs);
    const [role, ...otherRoles] = rolesOf(configs);
    const name = role && otherRoles.length === 0 && subdomain.safeParse(role).success ? role : ALL;
    return { pool: name, configs, strays: [] };
  }
  const { configs } = inputs;
  const selected = selectConfigs(selectorOf(pool, pools, configs), configs);
  return { pool, configs: selected, strays: unselected(pools, configs) };
}

/** For configs that have passed validation. */
export function noteLeftOut(inputs: Inputs, { configs }: Selection, node: ChosenNode, io: Io): void {
  const mend = node.labelled ? '' : '; give --node-label if this node is one';
  for (const config of configs) {
    const document = documentOf(inputs, config.metadata.name);
    if (!document) continue;
    const source = document.writtenAt?.([]).document ?? document;
    const what = `${titleOf(source)} in ${source.file}`;
    for (const selector of selectorsMissed(config, node.view)) {
      io.err(
        `${printable(`note: left out the part of ${what} that is for nodes with ${selector}${mend}`)}\n`,
      );
    }
  }
}

/** For a result whose findings have been reported. */
export function renderingOf(pool: string, { rendered, provenance }: RenderResult): Rendering {
  if (!rendered) throw new Error(`the pool ${pool} cannot be rendered`);
  return { pool, rendered, provenance };
}
