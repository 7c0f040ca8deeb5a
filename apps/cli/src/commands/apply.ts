import { decideDisruption } from '@hostkeel/disruption';
import { STANDALONE } from '@hostkeel/host';
import { printable } from '@hostkeel/host-model';
import { type Command, Option } from 'commander';
import { addExamples, Exit, type ExitStatus, filenameOption, type Io, outputOption } from '../command.js';
import { confirm, rootOption, type Target, yesOption } from '../host/target.js';
import { finishEarlier, transact, unrunActions, warnOfUnmet } from '../host/transaction.js';
import { compareWithHost } from '../plan/from-host.js';
import { printPlan } from '../plan/print.js';
import { CANNOT_BE_UNDONE, describeCost } from '../plan/words.js';
import { addInputOptions } from '../input/options.js';
import { addNodeOptions, type NodeOptions } from '../node/options.js';
import type { RenderOptions } from '../rendering.js';

interface Options extends RenderOptions, NodeOptions {
  root: string;
  yes?: boolean;
  takeOver?: boolean;
  output: string;
}

export function define(command: Command): void {
  command
    .description(
      'Makes one host match the configs, in one transaction and with no cluster. What an earlier apply wrote ' +
        'and these configs lack is undone. Under any root but /, service actions and reboots are reported and not run. ' +
        'A MachineConfiguration and a RolloutPolicy among the inputs say which changes need no reboot.',
    )
    .addOption(filenameOption())
    .addOption(rootOption().makeOptionMandatory())
    .option('--pool <name>', 'a MachineConfigPool in the input, or a role')
    .addOption(new Option('--all', 'merge every MachineConfig, whatever its role').conflicts('pool'))
    .addOption(yesOption())
    .option('--take-over', 'replace a config that a cluster gave the host')
    .addOption(outputOption('text'));
  addNodeOptions(command);
  addInputOptions(command);
  addExamples(
    command,
    'hostkeel apply -f configs/ --root ./scratch',
    'sudo hostkeel apply -f configs/ --pool worker --root /',
  );
}

export async function run(options: Options, io: Io): Promise<ExitStatus> {
  const { target, prepared, plan } = await compareWithHost(options.root, options, io, async (host) => {
    await finishEarlier(host, io);
    if (!options.takeOver) await refuseClusterHost(host);
  });
  const cost = decideDisruption(prepared.changes, plan.context);
  printPlan([plan], options.output, io);
  const changed = prepared.changes.length > 0;
  const actions = describeCost({ ...cost, drain: false });
  const caution = prepared.upgraded ? `${CANNOT_BE_UNDONE} ` : '';
  if (changed) await confirm(target, options.yes, `${caution}Change this machine, then ${actions}?`, io);

  if (!(await transact(target, prepared, cost.actions))) {
    io.err(
      'Rebooting. The guard makes the change final if the machine comes back healthy, and undoes it if not.\n',
    );
  } else if (changed) {
    io.err(`Applied to ${printable(target.root)}.${unrunActions(target, cost.actions, prepared)}\n`);
  }
  await warnOfUnmet(target, io);
  return Exit.success;
}

async function refuseClusterHost({ host }: Target): Promise<void> {
  const { current } = await host.state();
  if (current?.installation && current.installation !== STANDALONE) {
    throw new Error(
      `a cluster gave this host ${current.config}; stop the node's agent and add --take-over to replace it`,
    );
  }
}
