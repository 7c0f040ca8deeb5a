import { PLAN_SECONDS } from '@hostkeel/api';
import { type Command, Option } from 'commander';
import { addClusterOptions, type ClusterOptions } from '../cluster/options.js';
import { timeoutOption } from '../cluster/timeout.js';
import {
  addExamples,
  Exit,
  type ExitStatus,
  filenameOption,
  type Io,
  outputOption,
  pathsOption,
  toLines,
  UsageError,
} from '../command.js';
import { addInputOptions, type InputOptions } from '../input/options.js';
import { addNodeOptions, type NodeOptions } from '../node/options.js';
import { planFromFiles } from '../plan/from-files.js';
import { describeExcess, type Limit, LIMITS } from '../plan/limit.js';
import type { PoolPlan } from '../plan/pool-plan.js';
import { FORMATS, printPlan } from '../plan/print.js';

interface Options extends ClusterOptions, InputOptions, NodeOptions {
  filename?: string[];
  delete?: string[];
  from?: string[];
  root?: string;
  all?: boolean;
  nodes?: boolean;
  timeout?: number;
  pool?: string;
  maxDisruption?: Limit;
  output: string;
}

export function define(command: Command): void {
  command
    .description(
      'Shows what would change on the nodes of each pool, which config is responsible, and what it costs. ' +
        'It compares with the cluster, unless --from or --root is given, and changes nothing.',
    )
    .addOption(filenameOption().makeOptionMandatory(false))
    .addOption(
      new Option(
        '--delete <name>',
        'plan the deletion of a MachineConfig, or as KIND/NAME, of what generates some; repeatable',
      )
        .argParser((name, earlier: string[] | undefined) => [...(earlier ?? []), name])
        .conflicts(['from', 'root']),
    )
    .addOption(pathsOption('--from <path>', 'the configs to compare with, given as for -f'))
    .addOption(new Option('--root <dir>', 'the host to compare with; / is this machine').conflicts('from'))
    .option('--pool <name>', 'only this pool (default: every pool that is affected)')
    .addOption(new Option('--all', 'with --root, merge every MachineConfig').conflicts(['pool', 'from']))
    .addOption(
      new Option('--nodes', "also ask each node's agent what would really change on its host").conflicts([
        'from',
        'root',
      ]),
    )
    .addOption(timeoutOption(`with --nodes, how long to wait for answers (default: ${PLAN_SECONDS.usual})`))
    .addOption(
      new Option(
        '--max-disruption <level>',
        'exit with status 3 if a node would pay more; no level allows a reboot',
      ).choices(Object.keys(LIMITS)),
    )
    .addOption(outputOption('text').choices(FORMATS));
  addClusterOptions(command);
  addNodeOptions(command);
  addInputOptions(command);
  addExamples(
    command,
    'hostkeel plan -f configs/',
    'hostkeel plan --nodes -f configs/',
    'hostkeel plan --delete 60-hugepages',
    'hostkeel plan --pool worker',
    'hostkeel plan -f new/ --from old/',
    'hostkeel plan -f new/ --from old/ -o markdown --max-disruption restart',
    'hostkeel plan -f max-pods.yaml --from /dev/null --distribution k3s',
    'sudo hostkeel plan -f configs/ --pool worker --root /',
    'hostkeel plan -f 50-chrony.yaml --from /dev/null',
    'kubectl get mc,mcp -o yaml | hostkeel plan -f configs/ --from - --pool worker -o json',
  );
}

export async function run(options: Options, io: Io): Promise<ExitStatus> {
  const { output, maxDisruption } = options;
  const plans = await makePlans(options, io);
  printPlan(plans, output, io);
  const excess = maxDisruption ? plans.flatMap((plan) => describeExcess(plan, maxDisruption)) : [];
  if (excess.length > 0) io.err(toLines(excess));
  if (plans.some(({ answers = [] }) => answers.some(({ reason }) => reason === 'TimedOut')))
    throw new Error('not every node answered in time; ask again with a longer --timeout');
  return excess.length > 0 ? Exit.differences : Exit.success;
}

async function makePlans(options: Options, io: Io): Promise<PoolPlan[]> {
  const { filename, from = [], root, pool } = options;
  const offline = from.length > 0 || root !== undefined;
  if (!filename && !options.delete && (pool === undefined || offline))
    throw new UsageError('plan needs a change; give -f, --filename or --delete');
  if (options.timeout && !options.nodes)
    throw new UsageError('--timeout limits the wait for nodes; add --nodes');
  if ((options.timeout ?? 0) > PLAN_SECONDS.most)
    throw new UsageError(`nodes are asked for at most ${PLAN_SECONDS.most} s; give a shorter --timeout`);
  if (!filename || !offline) return planCluster(options, io);
  if (options.kubeconfig ?? options.context) {
    throw new UsageError('--from and --root use no cluster; leave out --kubeconfig and --context');
  }
  if (root !== undefined) {
    const { compareWithHost } = await import('../plan/from-host.js');
    return [(await compareWithHost(root, { ...options, filename }, io)).plan];
  }
  if (from.includes('-') && filename.includes('-')) {
    throw new UsageError('standard input can be read only once; give a file for -f or for --from');
  }
  return planFromFiles(from, filename, options, io);
}

async function planCluster(options: Options, io: Io): Promise<PoolPlan[]> {
  if (options.all) throw new UsageError('--all is for one host; add --root');
  if (options.node ?? options.nodeLabel ?? options.nodeAddress) {
    throw new UsageError('a cluster describes its own nodes; leave out the --node options, or add --from');
  }
  // Offline plans start faster without the Kubernetes client.
  const { planAgainstCluster } = await import('../plan/cluster-plan.js');
  return planAgainstCluster(options, io);
}
