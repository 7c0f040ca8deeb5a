import type { Command } from 'commander';
import { addExamples, type CommandGroup } from '../command.js';
import * as file from '../explain/file-command.js';
import * as node from '../explain/node-command.js';

export const subcommands: CommandGroup['subcommands'] = { node, file };

export function define(command: Command): void {
  command.description('Says why a node or a file is as it is. It changes nothing.');
  addExamples(
    command,
    'hostkeel explain node node-1',
    'hostkeel explain file /etc/chrony.conf --pool worker',
  );
}
