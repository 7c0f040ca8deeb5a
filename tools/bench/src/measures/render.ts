import { execFileSync } from 'node:child_process';
import { createHash, randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { MachineConfig } from '@hostkeel/api';
import { bundlePath } from '@hostkeel/programs';
import { renderPool } from '@hostkeel/render';
import { configOf, type InlineFile, randomFiles } from '../configs.js';
import { type Context, type Figure, median } from '../figure.js';

const RENDERS = 9;
const STARTS = 21;

function timed(work: () => unknown): number {
  const started = performance.now();
  work();
  return performance.now() - started;
}

function render(texts: readonly string[]): void {
  const configs = texts.map((text) => JSON.parse(text) as MachineConfig);
  const { rendered, findings } = renderPool('worker', configs);
  if (!rendered) throw new Error(`The configs do not render: ${JSON.stringify(findings[0])}`);
}

function parseAndHash(texts: readonly string[]): void {
  for (const text of texts) {
    const { spec } = JSON.parse(text) as { spec: { config: { storage: { files: InlineFile[] } } } };
    for (const { contents } of spec.config.storage.files) {
      const bytes = Buffer.from(contents.source.slice(contents.source.indexOf(',') + 1), 'base64');
      createHash('sha256').update(bytes).digest();
    }
  }
}

/** Every trial has names and bytes of its own, so that nothing remembered from an earlier one can help. */
function renderTimes(count: number, { note }: Context): { value: number; floor: number } {
  const trials = Array.from({ length: RENDERS }, () => {
    const texts = Array.from({ length: count }, () => {
      const name = `50-${randomBytes(8).toString('hex')}`;
      return JSON.stringify(configOf(name, randomFiles(name, 10)));
    });
    return { value: timed(() => render(texts)), floor: timed(() => parseAndHash(texts)) };
  });
  note(`${count} configs: ${trials.map(({ value }) => Math.round(value)).join(' ')} ms`);
  return { value: median(trials.map(({ value }) => value)), floor: median(trials.map(({ floor }) => floor)) };
}

export function renderInProcess(context: Context): Promise<Figure[]> {
  const small = renderTimes(100, context);
  const large = renderTimes(1000, context);
  return Promise.resolve([
    { what: 'Render 100 configs of ten 1 KiB files', unit: 'ms', goal: 100, ...small },
    { what: 'Render 1,000 such configs', unit: 'ms', goal: 12 * small.value, ...large },
  ]);
}

export function renderCommand({ dir }: Context): Promise<Figure[]> {
  const file = join(dir, '50-one.json');
  writeFileSync(file, JSON.stringify(configOf('50-one', randomFiles('one', 1))));
  // No environment: NODE_EXTRA_CA_CERTS, for one, slows every start of Node.js and so flatters the ratio.
  const node = (...args: string[]): number => timed(() => execFileSync(process.execPath, args, { env: {} }));
  const trials = Array.from({ length: STARTS }, () => ({
    bare: node('-e', '0'),
    whole: node(bundlePath('cli'), 'render', '-f', file),
  }));
  const floor = median(trials.map(({ bare }) => bare));
  const value = median(trials.map(({ whole }) => whole));
  return Promise.resolve([
    { what: '`hostkeel render` of one file, whole process', value, unit: 'ms', goal: 4 * floor, floor },
  ]);
}
