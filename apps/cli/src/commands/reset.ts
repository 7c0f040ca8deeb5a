import { decideDisruption } from '@hostkeel/disruption';
import { eraseState, STANDALONE } from '@hostkeel/host';
import { emptyHost, printable } from '@hostkeel/host-model';
import type { Command } from 'commander';
import { addExamples, Exit, type ExitStatus, type Io, outputOption } from '../command.js';
import { confirm, openTarget, rootOption, yesOption } from '../host/target.js';
import { finishEarlier, prepare, transact, unrunActions, warnOfUnmet } from '../host/transaction.js';
import { printPlan } from '../plan/print.js';
import { describeCost } from '../plan/words.js';

const NO_CONFIG = 'no config';

export function define(command: Command): void {
  command
    .description(
      "Undoes everything that Hostkeel has applied to a host, and removes its state. Stop the node's agent " +
        'first, or it applies its pool again. Home directories and rescued files stay.',
    )
    .addOption(rootOption().makeOptionMandatory())
    .addOption(yesOption())
    .addOption(outputOption('text'));
  addExamples(command, 'hostkeel reset --root ./scratch', 'sudo hostkeel reset --root /');
}

export async function run(
  options: { root: string; yes?: boolean; output: string },
  io: Io,
): Promise<ExitStatus> {
  const target = await openTarget(options.root);
  await finishEarlier(target, io);
  const { current } = await target.host.state();
  if (current?.installation && current.installation !== STANDALONE) {
    io.err(
      "warning: a cluster gave this host its config; if the node's agent still runs, it will apply that again\n",
    );
  }
  const prepared = await prepare(target, { ...emptyHost(NO_CONFIG), undoKept: true }, io);
  const context = { host: prepared.host };
  const { actions } = decideDisruption(prepared.changes, context);
  printPlan(
    [
      {
        name: 'host',
        from: current?.config ?? NO_CONFIG,
        to: NO_CONFIG,
        changes: prepared.changes,
        context,
      },
    ],
    options.output,
    io,
  );
  const changed = prepared.changes.length > 0;
  if (changed)
    await confirm(
      target,
      options.yes,
      `Undo this on this machine, then ${describeCost({ drain: false, actions })}?`,
      io,
    );

  // With no installation, any cluster may adopt the host.
  if (current && !(await transact(target, prepared, actions, ''))) {
    io.err("Rebooting. To remove Hostkeel's own state too, run the same command afterwards.\n");
    return Exit.success;
  }
  await warnOfUnmet(target, io);
  for (const directory of await eraseState(target.root)) io.err(`Saved files remain in ${directory}.\n`);
  io.err(
    current
      ? `Reset ${printable(target.root)}.${changed ? unrunActions(target, actions, prepared) : ''}\n`
      : 'Nothing has been applied to this host.\n',
  );
  return Exit.success;
}
