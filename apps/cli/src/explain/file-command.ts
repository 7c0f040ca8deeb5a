import { printable } from '@hostkeel/host-model';
import { cleanPath, quote } from '@hostkeel/ignition';
import { type Command, Option } from 'commander';
import { addClusterOptions, type ClusterOptions } from '../cluster/options.js';
import {
  addExamples,
  Exit,
  type ExitStatus,
  filenameOption,
  type Io,
  outputOption,
  toLines,
  UsageError,
} from '../command.js';
import { addInputOptions, type InputOptions } from '../input/options.js';
import { addNodeOptions, type NodeOptions } from '../node/options.js';
import type { PoolChoice } from '../rendering.js';
import { safeJson } from '../safe-json.js';
import { pathOfUnit } from './entry.js';
import { explainFile } from './explain-file.js';
import { fileText } from './file-text.js';
import { configFromFiles } from './from-files.js';
import type { PoolConfig } from './pool-config.js';

interface Options extends ClusterOptions, InputOptions, NodeOptions, PoolChoice {
  filename?: string[];
  output: string;
}

export function define(command: Command): void {
  command
    .summary('what a path holds, which configs set it, and what a change costs')
    .description(
      "Shows what a path holds on a pool's nodes, which configs set it and which won, and what changing it costs. " +
        "It reads the cluster's configs, or with -f, only those files.",
    )
    .argument('<path>', "an absolute path on the nodes, or a unit's name")
    .option('--pool <name>', 'the pool (default: that of --node, or with -f, the only one)')
    .addOption(filenameOption().makeOptionMandatory(false))
    .addOption(new Option('--all', 'with -f, merge every MachineConfig').conflicts('pool'))
    .addOption(outputOption('text'));
  addClusterOptions(command);
  addNodeOptions(command);
  addInputOptions(command);
  addExamples(
    command,
    'hostkeel explain file /etc/chrony.conf --pool worker',
    'hostkeel explain file kubelet.service --node node-1',
    'hostkeel explain file /etc/motd -f configs/ --pool infra -o json',
  );
}

export async function run(options: Options, io: Io, [given = '']: readonly string[]): Promise<ExitStatus> {
  const path = given.startsWith('/') ? cleanPath(given) : pathOfUnit(given);
  if (path === undefined)
    throw new UsageError(
      `${quote(given)} is no absolute path and no unit's name; give one such as /etc/motd`,
    );
  const found = explainFile(path, await readConfig(options, io));
  io.err(toLines(found.notes.map((note) => `note: ${printable(note)}`)));
  io.out(options.output === 'json' ? safeJson(found) : fileText(found, io.paintOut));
  return Exit.success;
}

async function readConfig(options: Options, io: Io): Promise<PoolConfig> {
  const { filename } = options;
  if (filename) {
    if (options.kubeconfig ?? options.context)
      throw new UsageError('-f uses no cluster; leave out --kubeconfig and --context');
    return configFromFiles({ ...options, filename }, io);
  }
  if (options.all) throw new UsageError('--all is for files; add -f');
  if ((options.pool ?? options.node) === undefined)
    throw new UsageError('explain file needs a pool; give --pool, --node or -f');
  // Offline, the command starts faster without the Kubernetes client.
  const { configFromCluster } = await import('./from-cluster.js');
  return configFromCluster(options, io);
}
