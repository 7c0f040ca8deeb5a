#!/usr/bin/env node
import { basename } from 'node:path';
import { paintFor } from './colour.js';
import type { Io } from './command.js';
import { invocation } from './command-line.js';
import { run } from './program.js';

// A reader that has seen enough, such as head, closes the pipe. The command still ends with its own status.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code === 'EPIPE') return;
    if (stream === process.stdout)
      process.stderr.write(`hostkeel: cannot write the result: ${error.message}\n`);
    process.exit(1);
  });
}

const { name, args } = invocation(basename(process.argv[1] ?? ''), process.argv.slice(2));
const io: Io = {
  stdin: () => process.stdin,
  out: (text) => process.stdout.write(text),
  err: (text) => process.stderr.write(text),
  paintOut: paintFor(process.stdout, process.env),
  paintErr: paintFor(process.stderr, process.env),
};

void run(args, io, name).then((status) => {
  process.exitCode = status;
  // With nothing left to do, this spares the time of taking the heap apart.
  process.once('beforeExit', () => process.exit());
  // A plugin may have left a timer or a connection open. The empty writes wait for the output before them.
  if (args.some((word) => /^--plugin(=|$)/.test(word)))
    process.stdout.write('', () => process.stderr.write('', () => process.exit()));
});
