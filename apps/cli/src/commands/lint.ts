import { hidePasswords, plural } from '@hostkeel/host-model';
import { groupBy, hasErrors } from '@hostkeel/ignition';
import { checkRollout } from '@hostkeel/lint';
import { knownPools, poolsSelecting, selectConfigs, unselected } from '@hostkeel/render';
import type { Command } from 'commander';
import {
  addExamples,
  Exit,
  type ExitStatus,
  filenameOption,
  type Io,
  outputOption,
  toJson,
  toLines,
} from '../command.js';
import { type Diagnostic, diagnosticOf, formatDiagnostic, inReadingOrder, tally } from '../diagnostics.js';
import { builtInCheck } from '../input/gates.js';
import { type Inputs, readInputs, requireConfigs, withGenerated } from '../input/inputs.js';
import { addInputOptions, type InputOptions } from '../input/options.js';
import { addNodeOptions, type NodeOptions } from '../node/options.js';
import { hasAdditions, merge, mergeForNode, type Selection, settleSources } from '../merge.js';
import { chooseNode, type ChosenNode } from '../node/choose-node.js';
import { readOSConfigs } from '../input/os-configs.js';
import { diagnose, misspeltRoles, strayWarnings } from '../render-findings.js';
import { readSccManifests } from '../scc/manifests.js';

export function define(command: Command): void {
  command
    .description(
      'Checks each MachineConfig and each object that generates some, the merge for each pool, MachineOSConfigs, the disruption policy, SCCs and SCCBaselines. ' +
        'Prints every error and warning as file:line:column. Only errors make the exit status 1.',
    )
    .addOption(filenameOption())
    .addOption(outputOption('text'));
  addNodeOptions(command);
  addInputOptions(command);
  addExamples(command, 'hostkeel lint -f configs/', 'kustomize build . | hostkeel lint -f - -o json');
}

interface Options extends InputOptions, NodeOptions {
  filename: string[];
  output: string;
}

export async function run(options: Options, io: Io): Promise<ExitStatus> {
  const { filename, output } = options;
  const inputs = await withGenerated(await readInputs(filename, io, options));
  const { osConfigs, diagnostics } = readOSConfigs(inputs);
  const sccs = readSccManifests(inputs.others, 'named');
  const findings = inReadingOrder([
    ...inputs.diagnostics,
    ...diagnostics,
    ...sccs.diagnostics,
    ...(await checkPools(inputs, chooseNode(options))),
    ...(await checkRollouts(inputs)),
    ...misspeltRoles(inputs),
  ]).map((each) => ({ ...each, message: hidePasswords(each.message) }));
  io.out(
    output === 'json'
      ? toJson({ findings })
      : toLines(findings.map((each) => formatDiagnostic(each, io.paintOut))),
  );
  const policies = inputs.rolloutPolicies.length + Number(inputs.configuration !== undefined);
  const security = sccs.count + sccs.baselines.length;
  if (!hasErrors(findings) && policies + inputs.pools.length + osConfigs.length + security === 0)
    requireConfigs(inputs);
  const count = inputs.configs.length - inputs.generated.size || inputs.rendered.length;
  const byKind = groupBy(inputs.generatorObjects, ({ resource }) => resource.kind);
  const checked = [
    ...(count > 0 || security + byKind.size === 0 ? [plural(count, 'MachineConfig')] : []),
    ...[...byKind].map(([kind, { length }]) => plural(length, kind).replace(/ys$/, 'ies')),
    ...some(osConfigs.length, 'MachineOSConfig'),
    ...some(sccs.count, 'SCC'),
    ...some(sccs.baselines.length, 'SCCBaseline'),
    ...(inputs.configuration ? ['the MachineConfiguration'] : []),
  ];
  io.err(`Checked ${checked.join(', ').replace(/, (?=[^,]*$)/, ' and ')}: ${tally(findings)}.\n`);
  return hasErrors(findings) ? Exit.failure : Exit.success;
}

function some(count: number, noun: string): string[] {
  return count > 0 ? [plural(count, noun)] : [];
}

async function checkRollouts({ documents }: Inputs): Promise<Diagnostic[]> {
  const check = await builtInCheck();
  return [...documents.values()].flatMap((document) =>
    checkRollout(document.object, check).map((finding) => diagnosticOf(document, finding)),
  );
}

async function checkPools(inputs: Inputs, node: ChosenNode): Promise<Diagnostic[]> {
  const { configs, rendered } = inputs;
  const pools = knownPools(inputs.pools, configs);
  const strays = unselected(pools, configs);
  const selections: Selection[] = [
    ...(configs.length === 0 ? rendered : []).map((config) => ({
      pool: '',
      configs: [config],
      adopted: true,
    })),
    ...poolsSelecting(pools, configs).map((pool) => ({
      pool,
      configs: selectConfigs(pools.get(pool), configs),
    })),
    ...strays.map((config) => ({ pool: 'none', configs: [config] })),
  ];
  // Every variant is checked, and then how those of the chosen node go together.
  const results = await Promise.all(
    selections.flatMap((selection) => [
      settleSources(inputs, merge(inputs, selection), { ifMissing: 'ignore' }),
      ...(hasAdditions(selection) || node.described
        ? [
            settleSources(inputs, mergeForNode(inputs, selection, node, !node.labelled), {
              node,
              ifMissing: 'ignore',
            }),
          ]
        : []),
    ]),
  );
  // A config with no labels at all already has an error.
  const labelled = strays.filter(({ metadata }) => Object.keys(metadata.labels ?? {}).length > 0);
  return [...results.flatMap((result) => diagnose(inputs, result)), ...strayWarnings(inputs, labelled)];
}
