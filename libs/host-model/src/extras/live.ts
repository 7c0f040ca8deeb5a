import * as z from 'zod';
import { dictionary } from '../dictionary.js';

/** Set now, and at each boot. */
export const sysctl = z.strictObject({ key: z.string().min(1), value: z.string() });
export type Sysctl = z.infer<typeof sysctl>;

/** Loaded or unloaded now, and at each boot. */
export const kernelModule = z.strictObject({
  name: z.string().min(1),
  state: z.enum(['Loaded', 'Blocked']),
  /** As in `nf_conntrack hashsize=65536`. */
  parameters: dictionary(z.string()).optional(),
  /** The initramfs is rebuilt when this entry comes, changes or goes. */
  initramfs: z.boolean().optional(),
});
export type KernelModule = z.infer<typeof kernelModule>;

/** A program that must succeed before a change is committed. */
export const check = z.strictObject({
  name: z.string().min(1),
  command: z.array(z.string()).min(1),
  timeoutSeconds: z.int().min(1),
});
export type Check = z.infer<typeof check>;

const PER_INTERFACE = /^(net)\.(\w+)\.(conf|neigh)\.(.+)\.(\w+)$/;

/**
 * Where a key is under /proc/sys. As in sysctl.d, a key whose first separator is a slash is a path, and in any
 * other a slash stands for a dot. An interface's name may also keep its dots: `net.ipv4.conf.eth0.7.rp_filter`.
 */
export function sysctlPath(key: string): string {
  if (/^[^.]*\//.test(key)) return key;
  const names = PER_INTERFACE.exec(key)?.slice(1) ?? key.split('.');
  return names.map((name) => name.replaceAll('/', '.')).join('/');
}

/** The usual spelling of the key at a path under /proc/sys. */
export function sysctlKey(path: string): string {
  return path.replace(/[./]/g, (separator) => (separator === '.' ? '/' : '.'));
}

/** The kernel takes "-" and "_" in the name of a module or a parameter for the same. */
export function kernelName(name: string): string {
  return name.replaceAll('-', '_');
}

/** Setting either of a pair makes the other read 0. */
const PAIRS = [
  ['vm/dirty_bytes', 'vm/dirty_ratio'],
  ['vm/dirty_background_bytes', 'vm/dirty_background_ratio'],
  ['vm/overcommit_kbytes', 'vm/overcommit_ratio'],
];

export function sysctlPartner(path: string): string | undefined {
  return PAIRS.find((pair) => pair.includes(path))?.find((other) => other !== path);
}
