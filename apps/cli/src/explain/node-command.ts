import { hidePasswords, printable } from '@hostkeel/host-model';
import type { NodeExplanation } from '@hostkeel/rollout';
import type { Command } from 'commander';
import { addClusterOptions, type ClusterOptions } from '../cluster/options.js';
import { type Paint, plain } from '../colour.js';
import { addExamples, Exit, type ExitStatus, type Io, outputOption, toLines } from '../command.js';
import { safeJson } from '../safe-json.js';
import { section } from './output.js';

interface Options extends ClusterOptions {
  output: string;
}

export function define(command: Command): void {
  command
    .summary('why a node is in its pool and state, and what to do next')
    .description('Says why a node is in its pool and in its state, and what to do next.')
    .argument('<name>', 'the node')
    .addOption(outputOption('text'));
  addClusterOptions(command);
  addExamples(command, 'hostkeel explain node node-1', 'hostkeel explain node node-1 -o json');
}

export async function run(options: Options, io: Io, [name = '']: readonly string[]): Promise<ExitStatus> {
  // The offline command beside this one starts faster without the Kubernetes client.
  const [{ withCluster }, { readFleet }, { explainNode }] = await Promise.all([
    import('../cluster/connect.js'),
    import('./read-fleet.js'),
    import('@hostkeel/rollout'),
  ]);
  const { fleet, notes } = await withCluster(options, (kube) => readFleet(kube, name));
  const found = explainNode(name, fleet);
  if (!found) throw new Error(`node ${name} has just been deleted`);
  // A failed health check may have quoted anything.
  const explanation = { ...found, state: found.state.map(hidePasswords) };
  io.err(toLines(notes.map((note) => `note: ${note}`)));
  io.out(
    options.output === 'json' ? safeJson({ ...explanation, notes }) : nodeText(explanation, io.paintOut),
  );
  return Exit.success;
}

export function nodeText(
  { node, pool, reason, membership, state, next }: NodeExplanation,
  paint: Paint = plain,
): string {
  return toLines([
    paint(
      'bold',
      printable(`Node ${node}, in ${pool === undefined ? 'no pool' : `pool ${pool}`}: ${reason}`),
    ),
    ...section('Pool', membership.map(printable), paint),
    ...section('State', state.map(printable), paint),
    ...section('Next', next.map(printable), paint),
  ]);
}
