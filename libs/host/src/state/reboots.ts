import { printable } from '@hostkeel/host-model';
import * as z from 'zod';
import { bytes } from '../disk/writer.js';
import { STATE, STATE_DIRECTORY } from './layout.js';
import type { Store } from './store.js';

export const MAX_REBOOTS = 3;
const REMEMBERED = 100;

const reboots = z.array(
  z.object({ configDigest: z.string(), serial: z.number(), retry: z.number().optional() }),
);

type Reboot = z.infer<typeof reboots>[number];

/** Counts a transaction's reboot once, however often it is resumed, and so each `retry` of it. */
export function countReboot(store: Store, { configDigest, serial }: Reboot, retry?: number): void {
  const others = (store.json(reboots, STATE.reboots) ?? []).filter(
    (reboot) => reboot.serial !== serial || reboot.retry !== retry,
  );
  const all = [...others, { configDigest, serial, retry }].slice(-REMEMBERED);
  store.writer.replace(store.path(STATE.reboots), bytes(JSON.stringify(all)));
}

export function rebootsLeft(store: Store, configDigest: string): number {
  const used = store.json(reboots, STATE.reboots)?.filter((reboot) => reboot.configDigest === configDigest);
  return MAX_REBOOTS - (used?.length ?? 0);
}

/** Says so if a config may not reboot the host again. */
export function checkRebootCap(store: Store, config: string, configDigest: string): string[] {
  if (rebootsLeft(store, configDigest) > 0) return [];
  return [
    `${printable(config)} has rebooted this host ${MAX_REBOOTS} times, which is the limit for one config; ` +
      `change the config, or delete ${STATE_DIRECTORY}/${STATE.reboots} to let it try again`,
  ];
}
