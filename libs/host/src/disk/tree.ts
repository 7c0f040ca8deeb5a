import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { join } from 'node:path';
import type { RecordedAttributes } from '../system/system.js';
import { ifPresent } from './errors.js';
import { ABSENT, digestOf, type Node } from './node.js';
import { parentsOf, resolve } from './resolve.js';

const CHUNK_BYTES = 1 << 20;

export interface Space {
  blockSize: number;
  bytes: number;
  inodes: number;
}

/** Reads a host's files. Paths are the host's own, and must already be resolved. */
export class Tree {
  constructor(
    private readonly root: string,
    private readonly recorded?: RecordedAttributes,
  ) {}

  /** Where this process finds a path of the host. */
  locate(path: string): string {
    return join(this.root, path);
  }

  resolve(path: string): string {
    return resolve((part) => this.glance(part), path);
  }

  /** What is at a path, without the digest of a file. */
  glance(path: string): Node {
    const location = this.locate(path);
    const stats = ifPresent(() => fs.lstatSync(location, { bigint: true, throwIfNoEntry: false }));
    if (!stats) return ABSENT;
    const real = { mode: Number(stats.mode) & 0o7777, uid: Number(stats.uid), gid: Number(stats.gid) };
    const node: Node = {
      ...ABSENT,
      ...(this.recorded?.get(path, real) ?? real),
      size: Number(stats.size),
      inode: `${stats.dev}:${stats.ino}`,
      links: Number(stats.nlink),
    };
    if (stats.isFile()) return { ...node, kind: 'file' };
    if (!stats.isSymbolicLink()) return { ...node, kind: stats.isDirectory() ? 'directory' : 'special' };
    const target = fs.readlinkSync(location, 'buffer');
    return { ...node, kind: 'symlink', mode: 0o777, target: target.toString(), digest: digestOf(target) };
  }

  inspect(path: string): Node {
    const node = this.glance(path);
    return node.kind === 'file' ? { ...node, digest: this.#digest(path, node.size) } : node;
  }

  /** Differs once the directory has been made anew, even if it is given the same inode number. */
  identity(directory: string): string {
    const stats = fs.lstatSync(this.locate(this.resolve(directory)), { bigint: true, throwIfNoEntry: false });
    return stats ? `${stats.ino}:${stats.birthtimeNs}` : '';
  }

  has(path: string): boolean {
    return this.glance(path).kind !== 'absent';
  }

  /** False once a directory above the path has gone, or has become a symlink that leads elsewhere. */
  reaches(path: string): boolean {
    return parentsOf(path).every((parent) => this.glance(parent).kind === 'directory');
  }

  list(path: string): string[] {
    return ifPresent(() => fs.readdirSync(this.locate(path)))?.sort() ?? [];
  }

  read(path: string): Buffer {
    return fs.readFileSync(this.locate(path));
  }

  text(path: string): string | undefined {
    return ifPresent(() => this.read(path))?.toString();
  }

  /** Throws what a write would: the kernel also answers for read-only mounts and immutable files. */
  checkWritable(path: string): void {
    fs.accessSync(this.locate(path), fs.constants.W_OK);
  }

  isWritable(path: string): boolean {
    try {
      this.checkWritable(path);
      return true;
    } catch {
      return false;
    }
  }

  space(path: string): Space {
    const { bsize, bfree, bavail, files, ffree } = fs.statfsSync(this.locate(path));
    return {
      blockSize: bsize,
      bytes: bsize * (process.geteuid?.() === 0 ? bfree : bavail),
      // A file system that makes inodes on demand reports none.
      inodes: files === 0 ? Infinity : ffree,
    };
  }

  #digest(path: string, size: number): string {
    const hash = createHash('sha256');
    const chunk = Buffer.allocUnsafe(Math.min(size + 1024, CHUNK_BYTES));
    const file = fs.openSync(this.locate(path), fs.constants.O_NOFOLLOW | fs.constants.O_NONBLOCK);
    try {
      for (let read = fs.readSync(file, chunk); read > 0; read = fs.readSync(file, chunk)) {
        hash.update(chunk.subarray(0, read));
      }
    } finally {
      fs.closeSync(file);
    }
    return hash.digest('hex');
  }
}
