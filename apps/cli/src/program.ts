import { VERSION } from '@hostkeel/api';
import { hidePasswords, messageOf, printable } from '@hostkeel/host-model';
import { Command, CommanderError } from 'commander';
import { addClusterOptions } from './cluster/options.js';
import { plain } from './colour.js';
import {
  addExamples,
  type CommandGroup,
  type CommandModule,
  Exit,
  type ExitStatus,
  type Io,
  toLines,
  UsageError,
} from './command.js';
import { commandFirst } from './command-line.js';
import { COMMANDS } from './commands/index.js';
import { suggest, toProtocol } from './completion/suggest.js';
import { pluginOption } from './plugins.js';

/** Runs one command line, and gives its exit status. */
export async function run(
  given: readonly string[],
  streams: Io,
  programName = 'hostkeel',
): Promise<ExitStatus> {
  // A message may quote the value that it is about, and a CI job's log is as public as its report.
  const io: Io = { ...streams, err: (text) => streams.err(hidePasswords(text)) };
  let status: ExitStatus = Exit.success;
  const program = createProgram(programName, io);
  const mount = (command: Command, path: string, module: CommandModule | CommandGroup): void => {
    module.define(command.showHelpAfterError(`Run "${path} --help" for usage.`));
    if ('subcommands' in module) {
      for (const [name, each] of Object.entries(module.subcommands))
        mount(command.command(name), `${path} ${name}`, each);
      return;
    }
    command.action(async () => {
      status = await module.run(command.opts(), io, command.args);
    });
  };
  try {
    const completing = given[0] === '__complete';
    const args = await commandFirst(given, isGroup);
    const [first, second] = args.filter((argument) => !argument.startsWith('-'));
    for (const { name, summary, load } of COMMANDS) {
      const command = program.command(name).summary(summary);
      if (!(completing ? given.includes(name) : name === (first === 'help' ? second : first))) continue;
      mount(command, `${programName} ${name}`, await load());
    }
    if (completing) io.out(toLines(toProtocol(suggest(program, given.slice(1)))));
    else await program.parseAsync(args, { from: 'user' });
    return status;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? Exit.success : Exit.usage;
    io.err(`${(io.paintErr ?? plain)('red', 'error')}: ${printable(messageOf(error))}\n`);
    return error instanceof UsageError ? Exit.usage : Exit.failure;
  }
}

async function isGroup(name: string): Promise<boolean> {
  return 'subcommands' in ((await COMMANDS.find((each) => each.name === name)?.load()) ?? {});
}

function createProgram(name: string, io: Io): Command {
  const program = new Command(name)
    .description('Keeps the operating system of Kubernetes nodes in the state that MachineConfigs declare.')
    .version(`hostkeel ${VERSION}`, '-V, --version', 'print the version')
    .enablePositionalOptions()
    .exitOverride()
    .showHelpAfterError(`Run "${name} --help" for usage.`)
    .configureOutput({
      writeOut: (text) => io.out(text),
      writeErr: (text) => io.err(text),
      outputError: (text, write) => write(text.split('\n').map(printable).join('\n')),
    })
    .addHelpText(
      'after',
      '\nExit status: 0 success, 1 failure or bad input, 2 wrong usage, 3 a check found differences.',
    );
  // For help and completion. A command that is named gets them, and refuses those that it has no use for.
  addClusterOptions(program);
  program.addOption(pluginOption());
  addExamples(program, 'hostkeel lint -f configs/', 'hostkeel plan -f configs/ --from old-configs/');
  return program;
}
