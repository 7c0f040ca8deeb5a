import { createReadStream } from 'node:fs';
import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { messageOf } from '@hostkeel/host-model';
import { type Load, MAX_INPUT_BYTES } from '@hostkeel/manifests';
import type { Io } from '../command.js';

export interface InputFile {
  name: string;
  bytes: Buffer;
}

const MANIFEST_NAME = /\.(ya?ml|json|bu)$/i;

const CAUSES = new Map([
  ['ENOENT', 'no such file or directory; check the path'],
  ['ENOTDIR', 'part of the path is not a directory; check the path'],
  ['EACCES', 'permission denied; make it readable, or run as a user who may read it'],
  ['ELOOP', 'its symbolic links form a loop; correct them'],
]);

export function causeOf(error: unknown): string {
  return CAUSES.get((error as NodeJS.ErrnoException).code ?? '') ?? messageOf(error);
}

export function displayName(path: string): string {
  return path === '-' ? '<stdin>' : path;
}

const loads = new WeakMap<Io, Load>();

export function newLoad(): Load {
  const heapBytes = (): number => process.getBuiltinModule('node:v8').getHeapStatistics().heap_size_limit;
  return { bytes: 0, values: 0, heapBytes };
}

/** One for all that a command reads, such as both sides of a plan. Each command has an `Io` of its own. */
export function loadOf(io: Io): Load {
  const load = loads.get(io) ?? newLoad();
  loads.set(io, load);
  return load;
}

/** Yields each file that the paths name, once, however many of them lead to it. */
export async function* readFiles(paths: readonly string[], io: Io): AsyncGenerator<InputFile> {
  const seen = new Set<string>();
  for (const path of new Set(paths)) {
    if (path === '-') yield { name: displayName(path), bytes: await readBounded(io.stdin()) };
    else if (/^https?:\/\//.test(path))
      throw new Error('URLs are not read; download the file, or pipe it to "-f -"');
    else yield* walk(path, seen);
  }
}

async function* walk(path: string, seen: Set<string>): AsyncGenerator<InputFile> {
  const explain = (error: unknown): never => {
    throw new Error(`cannot read ${path}: ${causeOf(error)}`, { cause: error });
  };
  const status = await stat(path).catch(explain);
  // A pipe, as from <(command), has no real path.
  const identity = await realpath(path).catch(() => path);
  if (seen.has(identity)) return;
  seen.add(identity);
  if (!status.isDirectory()) {
    // A stream takes longer to set up than a small file takes to read.
    const small = status.isFile() && status.size <= MAX_INPUT_BYTES;
    yield {
      name: path,
      bytes: await (small ? readFile(path) : readBounded(createReadStream(path))).catch(explain),
    };
    return;
  }
  // Hidden entries are tools' own: .git, .github, editors' locks, the ..data of a mounted ConfigMap.
  const names = (await readdir(path).catch(explain)).filter((name) => !name.startsWith('.'));
  for (const name of names.sort()) {
    const child = join(path, name);
    if (MANIFEST_NAME.test(name) || (await isDirectory(child))) yield* walk(child, seen);
  }
}

async function isDirectory(path: string): Promise<boolean> {
  return (await stat(path).catch(() => undefined))?.isDirectory() ?? false;
}

/** Stops once the limit is passed: enough for the reader to refuse the input, however long it goes on. */
async function readBounded(stream: Readable): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > MAX_INPUT_BYTES) break;
  }
  return Buffer.concat(chunks);
}
