import { once } from 'node:events';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { withCluster } from '../cluster/connect.js';
import { addClusterOptions, type ClusterOptions } from '../cluster/options.js';
import { addExamples, Exit, type ExitStatus, type Io } from '../command.js';
import { apiRoutes } from '../ui/api-routes.js';
import { PAGE_ROUTES } from '../ui/page-routes.js';
import { serve } from '../ui/server.js';

interface Options extends ClusterOptions {
  port?: number;
}

export function define(command: Command): void {
  command
    .description(
      "Serves a live, read-only page about the cluster's pools, nodes, configs, builds and SCCs on 127.0.0.1, " +
        'and prints its URL. It reads with your own rights, and runs until it is interrupted.',
    )
    .addOption(
      new Option('--port <number>', 'the port to listen on (default: any that is free)').argParser(parsePort),
    );
  addClusterOptions(command);
  addExamples(command, 'hostkeel ui', 'hostkeel ui --context production --port 8080');
}

function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535)
    throw new InvalidArgumentError('Give a number up to 65535.');
  return Number(text);
}

export function run(options: Options, io: Io): Promise<ExitStatus> {
  return withCluster(options, async (kube) => {
    const stop = new AbortController();
    const { signal } = stop;
    try {
      const server = await serve(new Map([...PAGE_ROUTES, ...apiRoutes(kube, signal)]), options.port ?? 0);
      const interrupted = Promise.race(['SIGINT', 'SIGTERM'].map((name) => once(process, name, { signal })));
      io.out(`${server.url}\n`);
      io.err(
        'Open this URL in a browser. Whoever has it on this machine sees what you see. Ctrl-C stops it.\n',
      );
      await interrupted;
      server.close();
      return Exit.success;
    } finally {
      stop.abort();
    }
  });
}
