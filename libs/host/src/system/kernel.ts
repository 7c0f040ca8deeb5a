import { posix } from 'node:path';
import { kernelName, wasInterrupted } from '@hostkeel/host-model';
import type { Tree } from '../disk/tree.js';
import type { OnHost } from './host-programs.js';
import type { Kernel, ModuleCatalog } from './system.js';

/** A pod has its own values of these, even on the host's network and with the host's /proc. */
const OF_A_NAMESPACE =
  /^\/proc\/sys\/(kernel\/(shm|msg|sem|auto_msgmni|hostname|domainname)|fs\/mqueue\/|user\/)/;

/** Reads the running kernel. Every write is a program of the host, so that the guard can repeat it. */
export function runningKernel(tree: Tree, onHost: OnHost, hasModprobe: () => boolean): Kernel {
  const text = (path: string): string => tree.text(tree.resolve(path)) ?? '';

  async function valueAt(path: string): Promise<string | undefined> {
    try {
      const value = OF_A_NAMESPACE.test(path) ? await onHost('read', ['cat', path]) : tree.text(path);
      return value?.replace(/\n$/, '');
    } catch (error) {
      if (wasInterrupted(error)) throw error;
      // Some keys can only be written.
      return undefined;
    }
  }

  return {
    async read(path) {
      const { kind, mode } = tree.glance(path);
      if (kind !== 'file') return undefined;
      return { value: await valueAt(path), writable: (mode & 0o200) !== 0 && tree.isWritable(path) };
    },
    list: (directory) => tree.list(directory),
    catalog() {
      const release = text('/proc/sys/kernel/osrelease').trim();
      const index = (name: string): string[] => text(`/lib/modules/${release}/modules.${name}`).split('\n');
      return {
        ...parseIndexes(index),
        release,
        present: new Set(tree.list('/sys/module')),
        obstacle: tree.has(tree.resolve('/run/systemd/container'))
          ? 'this host is a container, whose kernel is not its own'
          : hasModprobe()
            ? undefined
            : 'the host has no modprobe, which the package kmod brings',
      };
    },
  };
}

function parseIndexes(
  index: (name: string) => string[],
): Pick<ModuleCatalog, 'needs' | 'builtIn' | 'aliases'> {
  const nameOf = (file: string): string => kernelName(posix.basename(file).replace(/\.ko.*$/, ''));
  const words = (name: string): string[][] => index(name).map((line) => line.split(' ').filter(Boolean));
  return {
    needs: new Map(words('dep').map(([file = '', ...needed]) => [nameOf(file), needed.map(nameOf)])),
    builtIn: new Set(index('builtin').map(nameOf)),
    aliases: new Map(
      words('alias').map(([, alias = '', name = '']) => [kernelName(alias), kernelName(name)]),
    ),
  };
}
