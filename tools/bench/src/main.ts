import { mkdtempSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir, totalmem } from 'node:os';
import { join } from 'node:path';
import { abortOnInterrupt, newCommand, runCommand } from '@hostkeel/local-cluster';
import { removeTree } from '@hostkeel/programs';
import { Argument } from 'commander';
import { type Figure, isMet, tableOf } from './figure.js';
import { MEASURES } from './measures/index.js';

async function run(names: string[], { json }: { json?: boolean }): Promise<void> {
  const signal = abortOnInterrupt();
  const chosen = MEASURES.filter(({ name, onRequest }) =>
    names.length > 0 ? names.includes(name) : !onRequest,
  );
  const figures: Figure[] = [];
  for (const { name, measure } of chosen) {
    const dir = mkdtempSync(join(tmpdir(), 'hostkeel-bench-'));
    const note = (text: string): void => console.error(`${name}: ${text}`);
    note('starting');
    try {
      figures.push(...(await measure({ dir, signal, note })));
    } finally {
      removeTree(dir);
    }
  }
  const machine = `${availableParallelism()} cores of ${cpus()[0]?.model ?? 'a processor'}, ${Math.round(totalmem() / 2 ** 30)} GiB, Node.js ${process.versions.node}`;
  console.log(json ? JSON.stringify({ machine, figures }, null, 2) : `${tableOf(figures)}\n${machine}`);
  if (!figures.every(isMet)) process.exitCode = 3;
}

runCommand(
  newCommand('npm run bench --')
    .description('Measures Hostkeel on this machine. The exit status is 3 if a goal is missed.')
    .addArgument(
      new Argument('[measure...]', 'by default, all but the soak').choices(MEASURES.map(({ name }) => name)),
    )
    .option('--json', 'print the figures as JSON')
    .action(run),
);
