import {
  type MachineConfig,
  type MachineConfigPool,
  MachineConfigs,
  type MachineConfiguration,
  poolOfRenderedConfig,
  type Resource,
  type RolloutPolicy,
} from '@hostkeel/api';
import type { Finding } from '@hostkeel/ignition';
import { readMetadata } from '@hostkeel/lint';
import type { GeneratorInput, Registry } from '@hostkeel/plugin-api';
import type { Io } from '../command.js';
import { type Diagnostic, diagnosticOf, type Document } from '../diagnostics.js';
import { loadRegistry } from '../plugins.js';
import { claimName, isOfType } from './identity.js';
import { readDocuments } from './documents.js';
import { displayName } from './files.js';
import type { InputOptions } from './options.js';

/** An object that generators read. Its metadata has been checked, and they check its spec. */
export interface GeneratorObject {
  resource: Resource;
  object: GeneratorInput;
  document: Document;
}

/** Everything that one set of paths holds. */
export interface Inputs {
  paths: readonly string[];
  /** The MachineConfigs to merge. Their metadata has been checked, and their specs have not. */
  configs: MachineConfig[];
  /** Rendered configs, which an export of a cluster holds beside their inputs. */
  rendered: MachineConfig[];
  pools: MachineConfigPool[];
  configuration?: MachineConfiguration;
  rolloutPolicies: RolloutPolicy[];
  generatorObjects: GeneratorObject[];
  /** The names of the generated `configs`, each with all the roles that its object generates for. */
  generated: ReadonlyMap<string, readonly string[]>;
  /** Loaded only if there are generator objects or --plugin. */
  registry?: Registry;
  /** Every object that is no MachineConfig or pool, as it was written. */
  others: Document[];
  /** Where each MachineConfig, pool and policy came from, by `kind/name`. */
  documents: Map<string, Document>;
  diagnostics: Diagnostic[];
}

/** Reads what -f names, and generates nothing. A path that cannot be read throws; everything else is a diagnostic. */
export async function readInputs(
  paths: readonly string[],
  io: Io,
  options: InputOptions = {},
): Promise<Inputs> {
  const { documents, diagnostics } = await readDocuments(paths, io);
  const inputs: Inputs = {
    paths,
    configs: [],
    rendered: [],
    pools: [],
    rolloutPolicies: [],
    generatorObjects: [],
    generated: new Map(),
    others: [],
    documents: new Map(),
    diagnostics,
  };
  if (options.plugin) inputs.registry = await loadRegistry(options);
  for (const written of documents) {
    const document = written.object.kind === undefined ? await fromButane(inputs, written, options) : written;
    if (!document) continue;
    // The schemas of the other kinds take longer to load than one MachineConfig takes to render.
    const add = isOfType(document.object, MachineConfigs)
      ? addConfig
      : (await import('./other-kinds.js')).addOther;
    for (const finding of add(inputs, document)) diagnostics.push(diagnosticOf(document, finding));
  }
  if (inputs.generatorObjects.length > 0) inputs.registry ??= await loadRegistry(options);
  return inputs;
}

/** Adds what the generators make, with no cluster. `other` is the other side of a comparison. */
export async function withGenerated(inputs: Inputs, other?: Inputs): Promise<Inputs> {
  if (!inputs.registry) return inputs;
  const { generateOffline } = await import('./generate.js');
  return generateOffline(inputs, inputs.registry, other);
}

/** The translator is loaded only now, so that other input starts fast. */
async function fromButane(
  inputs: Inputs,
  source: Document,
  { filesDir }: InputOptions,
): Promise<Document | undefined> {
  const { readButane } = await import('./butane.js');
  const { document, diagnostics } = readButane(source, filesDir);
  for (const diagnostic of diagnostics) inputs.diagnostics.push(diagnostic);
  return document;
}

function addConfig(inputs: Inputs, document: Document): readonly Finding[] {
  const { object } = document;
  const { metadata, findings } = readMetadata(object.metadata);
  if (metadata && claimName(inputs, document, MachineConfigs.kind, metadata.name))
    (poolOfRenderedConfig(metadata.name) ? inputs.rendered : inputs.configs).push({ ...object, metadata });
  return findings;
}

export function documentOf({ documents }: Inputs, config: string): Document | undefined {
  return documents.get(`${MachineConfigs.kind}/${config}`);
}

/** The rendered config that stands for the whole input, as when `render` is piped to another command. */
export function soleRendered({ configs, rendered }: Inputs): MachineConfig | undefined {
  if (configs.length > 0) return undefined;
  if (rendered.length <= 1) return rendered[0];
  throw new Error(
    `the input is ${rendered.length} rendered configs; give one, or the MachineConfigs behind them`,
  );
}

export function requireConfigs(...sides: readonly Inputs[]): void {
  const count = ({ configs, rendered, generatorObjects }: Inputs): number =>
    configs.length + rendered.length + generatorObjects.length;
  if (sides.some((side) => count(side) > 0)) return;
  const where = sides.flatMap(({ paths }) => paths.map(displayName)).join(', ');
  const kinds = new Set(sides.flatMap(({ others }) => others.map(({ object }) => String(object.kind))));
  const found = kinds.size > 0 ? ` (found ${[...kinds].slice(0, 5).join(', ')})` : '';
  throw new Error(
    `no MachineConfig in ${where}${found}; give a file with "kind: MachineConfig", ` +
      'a kind that generates one, such as HostConfig, or a directory of .yaml, .yml, .json or .bu files',
  );
}
