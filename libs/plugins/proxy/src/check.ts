import { error, type FieldPath, type Finding, quote } from '@hostkeel/ignition';
import * as z from 'zod';

const NAME = /^[a-z0-9_]([-\w]*[a-z0-9])?(\.[a-z0-9_]([-\w]*[a-z0-9])?)*\.?$/i;
const address = z.union([z.ipv4(), z.ipv6(), z.cidrv4(), z.cidrv6()]);

/** A name or an address, with or without a port. */
function isHost(text: string): boolean {
  const [, v6, name = '', port = '1'] = /^(?:\[(.*)]|([^:]*))(?::(\d{1,5}))?$/.exec(text) ?? [];
  if (Number(port) < 1 || Number(port) > 65535) return false;
  if (v6 !== undefined) return z.ipv6().safeParse(v6).success;
  return /^[\d.]+$/.test(name) ? z.ipv4().safeParse(name).success : name.length <= 253 && NAME.test(name);
}

/** No message shows the URL, which may hold a password. */
export function checkUrl(url: string, at: FieldPath): Finding[] {
  if (url === '') return [];
  if (url.includes('@')) {
    const message =
      "a user or password here would go into a MachineConfig, which is no secret; remove the proxy, and write the units' drop-ins with a HostConfig file from a Secret";
    return [error(at, message)];
  }
  const [, host = ''] = /^(?:https?|socks5h?):\/\/([^/]*)\/?$/.exec(url) ?? [];
  if (isHost(host)) return [];
  return [
    error(at, 'this is no URL of a proxy; write http://HOST:PORT, or use https or socks5, with no path'),
  ];
}

export function exceptionsIn(noProxy: string): string[] {
  return noProxy
    .split(',')
    .map((entry) => entry.trim())
    .filter(Boolean);
}

export function checkExceptions(noProxy: string, at: FieldPath): Finding[] {
  return exceptionsIn(noProxy).flatMap((entry, index) => {
    if (entry === '*' || address.safeParse(entry).success || isHost(entry.replace(/^\*?\./, ''))) return [];
    const which = entry.includes('@') ? `entry ${index + 1}` : quote(entry);
    const mend = 'separate names, .domains, addresses and CIDR ranges with commas';
    return [error(at, `${which} is no host or range; ${mend}`)];
  });
}
