import { randomInt } from 'node:crypto';
import { mkdirSync, mkdtempSync, readdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { abortOnInterrupt, newCommand, requirePrograms, runCommand } from '@hostkeel/local-cluster';
import { removeTree } from '@hostkeel/programs';
import { InvalidArgumentError } from 'commander';
import { textOf } from './report.js';
import { type RunOptions, runTrial } from './run.js';
import { Trial } from './trial.js';

const MAX_SEED = 2 ** 32;

function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };
}

function emptyDirectory(given: string): string {
  const dir = resolve(given);
  mkdirSync(dir, { recursive: true });
  if (readdirSync(dir).length > 0)
    throw new Error(`${dir} is not empty. Give --dir a new or empty directory.`);
  return dir;
}

async function run(options: RunOptions & { seed?: number; dir?: string; json?: boolean }): Promise<void> {
  const interrupt = abortOnInterrupt();
  requirePrograms();
  const seed = options.seed ?? randomInt(MAX_SEED);
  const dir = options.dir ? emptyDirectory(options.dir) : mkdtempSync(join(tmpdir(), 'hostkeel-chaos-'));
  console.error(`Seed ${seed}, in ${dir}`);
  const report = await runTrial(new Trial(seed, dir, interrupt), options, console.error);
  const failed = report.violations.length > 0;
  if (!failed && !options.dir) removeTree(dir);
  interrupt.throwIfAborted();
  console.log(options.json ? JSON.stringify(report, null, 2) : textOf(report));
  if (!failed) return;
  console.error(`Seed ${seed} failed. ${dir} is kept: see chaos.log, logs/ and nodes/.`);
  process.exitCode = 3;
}

runCommand(
  newCommand('npm run chaos --')
    .description(
      'Rolls out changes on a local cluster under seeded faults. The exit status is 3 after a violation.',
    )
    .option(
      '--seed <number>',
      'decides the faults and the changes (default: a new one)',
      wholeNumber(0, MAX_SEED),
    )
    .option('--faults <count>', 'how many faults', wholeNumber(1, 100_000), 500)
    .option('--nodes <count>', 'how many nodes to start with', wholeNumber(6, 50), 8)
    .option(
      '--dir <directory>',
      'where to run, and keep the logs (default: a temporary one, kept on failure)',
    )
    .option('--without-slot-check', 'run a policy-service that ignores the budget, to see the watcher fail')
    .option('--json', 'print the report as JSON')
    .action(run),
);
