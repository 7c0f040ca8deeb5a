import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { createTlsFiles, LOOPBACK, Supervisor } from '@hostkeel/local-cluster';
import { readManifests, toYaml } from '@hostkeel/manifests';
import { renderPool, resolveConfig } from '@hostkeel/render';
import { ODD_KEYS } from '@hostkeel/testing/fuzz';
import { buildSync } from 'esbuild';
import { config, directoryOf, withFile, withIgnition } from '../test/cli.js';

const MIB = 2 ** 20;

const CLI = join(__dirname, '../../../dist/cli.cjs');

/** Renders with the real bundle. */
const render = (input: string, from = '-') => inSmallHeap([CLI, 'render', '-f', from], input);

async function inSmallHeap(args: string[], input = '') {
  const child = spawn(process.execPath, ['--max-old-space-size=512', '--max-semi-space-size=16', ...args]);
  // It stops reading at the limit.
  child.stdin.on('error', () => undefined).end(input);
  const [out, err, [status]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ]);
  return { status, out: out.slice(0, 2000), err: err.slice(0, 2000) };
}

const filled = (piece: string, mib = 63) => ''.padEnd(mib * MIB, piece);
const nested = (open: string, close: string) => `${open.repeat(101)}1${close.repeat(101)}`;
const aliases = Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`).join('\n');

function packed(count: number, mib: number) {
  const source = `data:;base64,${gzipSync(Buffer.alloc(mib * MIB)).toString('base64')}`;
  const files = Array.from({ length: count }, (_, n) => ({
    path: `/etc/${n}`,
    contents: { source, compression: 'gzip' },
  }));
  return withIgnition('packed', { storage: { files } });
}

const NESTING = /nesting limit of 100 levels/;
const VALUES = /limit of \d+ values for a heap of \d+ MiB/;

it.each([
  ['65 MiB', () => filled('#', 65), /input size limit of 64 MiB/],
  ['deep YAML', () => `a:\n${'- '.repeat(100_000)}b`, NESTING],
  ['deep JSON', () => nested('{"a":', '}'), NESTING],
  ['deep Butane', () => `variant: fcos\nversion: 1.5.0\nstorage: ${nested('[', ']')}`, NESTING],
  ['an alias bomb', () => `a0: &a0 x\n${aliases}`, /expansion limit of 1000000 values/],
  ['a gzip bomb', () => packed(1, 257), /file size limit of 256 MiB/],
  ['files that are too large together', () => packed(5, 255), /total size limit of 1 GiB/],
  ['63 MiB of numbers', () => `a: [${filled('1,')}]`, VALUES],
  ['63 MiB of documents', () => filled('---\n'), VALUES],
  ['63 MiB of JSON objects', () => filled('{}'), VALUES],
  ['63 MiB of line breaks', () => `${filled('\r\n')}]`, VALUES],
])('refuses %s, and names the limit', async (_, input, limit) => {
  expect(await render(input())).toEqual({ status: 1, out: '', err: expect.stringMatching(limit) });
});

it('refuses a file over 64 MiB', async () => {
  const { status, err } = await render('', directoryOf({ 'a.yaml': filled('#', 65) }));
  expect([status, err]).toEqual([1, expect.stringContaining('input size limit of 64 MiB')]);
});

it('renders 63 MiB in one value, and warns that no cluster would store it', async () => {
  const { status, err } = await render(withFile('large', Buffer.alloc(47 * MIB)));
  expect([status, err]).toEqual([0, expect.stringContaining('size limit of 1.5 MiB')]);
});

it('reads nearly as many values as the heap allows', async () => {
  const { status } = await render(`${config('a')}apiVersion: v1\nkind: Other\na: [${'{},'.repeat(450_000)}]`);
  expect(status).toBe(0);
});

it('counts the values of all the inputs of a command', async () => {
  // The small files are cheap to read, and the large one would fit alone.
  const other = (count) => `apiVersion: v1\nkind: Other\na: [${'{},'.repeat(count)}]`;
  const before = directoryOf({ 'a.yaml': config('a') + other(30_000), 'b.yaml': other(30_000) });
  const after = directoryOf({ 'c.yaml': other(450_000) });
  expect(await inSmallHeap([CLI, 'plan', '--from', before, '-f', after])).toEqual({
    status: 1,
    out: '',
    err: expect.stringMatching(/c\.yaml.*with the files before it.*limit of \d+ values/),
  });
});

it('counts their long texts too', async () => {
  const comment = `#€${filled('a', 48)}`;
  const { status, err } = await render('', directoryOf({ 'a.yaml': comment, 'b.yaml': comment }));
  expect([status, err]).toEqual([1, expect.stringMatching(/b\.yaml.*before it.*limit of \d+ MiB of text/)]);
});

it('refuses nearly as many wrong values', async () => {
  const { status, err } = await render(config('a', 'worker', { kernelArguments: Array(900_000).fill(1) }));
  expect([status, err]).toEqual([1, expect.stringContaining('error')]);
});

it('refuses nearly as many files without a path', async () => {
  const { status, err } = await render(withIgnition('a', { storage: { files: Array(450_000).fill({}) } }));
  expect([status, err]).toEqual([1, expect.stringContaining('error')]);
});

it('writes a very long text so that it reads back', () => {
  const value = { a: [`${'a'.repeat(20_000_000)}: "\x85\n`], b: 'c' };
  const [{ object }] = readManifests(Buffer.from(toYaml(value))).manifests;
  expect(JSON.stringify(object) === JSON.stringify(value)).toBe(true);
});

it('stops fetching at the total size limit', async () => {
  const sum = createHash('sha256')
    .update(Buffer.alloc(255 * MIB))
    .digest('hex');
  const contents = { source: 'https://127.0.0.1/a', verification: { hash: `sha256-${sum}` } };
  const files = [1, 2, 3, 4, 5, 6].map((n) => ({ path: `/etc/${n}`, contents }));
  const { rendered } = renderPool('worker', [
    JSON.parse(withIgnition('a', { storage: { files } }).split('\n')[0]),
  ]);
  await expect(resolveConfig(rendered, async () => Buffer.alloc(255 * MIB))).rejects.toThrow(
    /file \/etc\/5: .*total size limit of 1 GiB/,
  );
});

it('finds keys such as __proto__ in a ConfigMap', async () => {
  const files = ODD_KEYS.map((key) => ({
    path: `/etc/${key}`,
    contents: { source: `configmap:odd/${key}` },
  }));
  const data = Object.fromEntries(ODD_KEYS.map((key) => [key, 'a']));
  const map = JSON.stringify({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'odd' }, data });
  expect(await render(withIgnition('a', { storage: { files } }) + map)).toMatchObject({ status: 0, err: '' });
});

describe('config-renderer', () => {
  let program;
  beforeAll(() => {
    program = join(directoryOf({}), 'limits.cjs');
    const entryPoints = [join(__dirname, '../../config-renderer/test/limits.ts')];
    buildSync({ entryPoints, outfile: program, bundle: true, platform: 'node', logLevel: 'error' });
  });

  it('refuses to fetch a file over 256 MiB, with and without Content-Length', async () => {
    const { caFile, certFile, keyFile } = await createTlsFiles(
      new Supervisor(directoryOf({})).layout,
      'files',
    );
    const pair = { cert: readFileSync(certFile), key: readFileSync(keyFile) };
    // Neither answer ends, so only a refusal that does not wait for the rest comes back.
    const server = createServer(pair, ({ url }, response) => {
      if (url === '/announced') response.writeHead(200, { 'content-length': 256 * MIB + 1 }).write('a');
      else Readable.from(Array(257).fill(Buffer.alloc(MIB))).pipe(response, { end: false });
    });
    await once(server.listen(0, LOOPBACK), 'listening');
    const urls = ['announced', 'chunked'].map(
      (path) => `https://${LOOPBACK}:${server.address().port}/${path}`,
    );
    const { status, out, err } = await inSmallHeap([program, 'fetch', caFile, ...urls]).finally(() =>
      server.close().closeAllConnections(),
    );
    expect([status, err]).toEqual([0, '']);
    expect(JSON.parse(out)).toEqual(urls.map(() => expect.stringContaining('file size limit of 256 MiB')));
  });

  it('admits configs that each fit, and refuses to store or preview what they render to', async () => {
    const configs = Array.from({ length: 10 }, (_, n) => withFile(`a${n}`, Buffer.alloc(MIB), `/etc/${n}`));
    const { status, out, err } = await inSmallHeap([program, 'render'], configs.join(''));
    expect([status, err]).toEqual([0, '']);
    expect(JSON.parse(out)).toEqual({
      admitted: true,
      reason: 'TooLarge',
      message: expect.stringContaining('rendered config size limit of 1.5 MiB'),
      preview: expect.stringContaining('up to 1.5 MiB'),
    });
  });
});
