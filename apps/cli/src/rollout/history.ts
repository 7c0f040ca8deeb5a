import { type HistoryEntry, type MachineConfigPool, pinOf } from '@hostkeel/api';
import { printable } from '@hostkeel/host-model';
import { targetOf } from '@hostkeel/rollout';
import type { Command } from 'commander';
import { withCluster } from '../cluster/connect.js';
import { addClusterOptions, type ClusterOptions } from '../cluster/options.js';
import { readPool } from '../cluster/read-pools.js';
import { revision } from '../cluster/summary.js';
import { addExamples, Exit, type ExitStatus, type Io, outputOption, toJson, toLines } from '../command.js';
import { alignColumns } from '../table.js';

interface MarkedEntry extends HistoryEntry {
  target: boolean;
  pinned: boolean;
}

export function define(command: Command): void {
  command
    .summary("list a pool's latest targets")
    .description("Lists the pool's latest targets, newest first, and how the rollout of each ended.")
    .argument('<pool>', 'the pool, such as worker')
    .addOption(outputOption('text'));
  addClusterOptions(command);
  addExamples(command, 'hostkeel rollout history worker', 'hostkeel rollout history worker -o json');
}

export async function run(
  options: ClusterOptions & { output: string },
  io: Io,
  [name = '']: readonly string[],
): Promise<ExitStatus> {
  const pool = await withCluster(options, (kube) => readPool(kube, name));
  const history = markHistory(pool);
  if (options.output === 'json')
    io.out(toJson({ pool: name, target: targetOf(pool), pin: pinOf(pool), history }));
  else if (history.length > 0) io.out(toLines(historyTable(history)));
  else io.err(`Pool ${printable(name)} has no history yet.\n`);
  return Exit.success;
}

/** A config appears again when the pool returns to it, and only its newest entry is marked. */
export function markHistory(pool: MachineConfigPool): MarkedEntry[] {
  const entries = pool.status?.history ?? [];
  const newest = (name: string | undefined): HistoryEntry | undefined =>
    entries.find(({ config }) => config === name);
  const [target, pinned] = [newest(targetOf(pool)), newest(pinOf(pool)?.config)];
  return entries.map((entry) => ({ ...entry, target: entry === target, pinned: entry === pinned }));
}

function historyTable(history: readonly MarkedEntry[]): string[] {
  return alignColumns([
    ['CONFIG', 'RESULT', 'STARTED', 'ENDED', 'NOTE'],
    ...history.map(({ config, result, started, ended = '-', target, pinned }) => [
      revision(config),
      result,
      started,
      ended,
      [target && 'target', pinned && 'pinned'].filter(Boolean).join(', '),
    ]),
  ]);
}
