import { wasInterrupted } from '@hostkeel/host-model';
import { bytes } from '../disk/writer.js';
import type { Operation } from '../effects/effect.js';
import { addInverse } from '../effects/inverses.js';
import { STATE } from '../state/layout.js';
import { readRecord } from '../state/record.js';
import type { Store } from '../state/store.js';
import type { System } from '../system/system.js';
import type { Header } from '../transaction/journal.js';
import { type LiveRecord, NOTHING_LIVE, type RecordedValue } from './record.js';
import { alike, describePath, moduleOf, restoring, setting, shown } from './settings.js';

/** Writes one value of the kernel, and adds to the next record what only the writing shows. */
export async function setValue(
  store: Store,
  system: System,
  header: Header,
  { do: what, path, value }: Exclude<Operation, { do: 'run' }>,
): Promise<void> {
  const { kernel } = system;
  const bootId = await system.bootId();
  if (what === 'restore') {
    if (await succeeds(system, restoring(path, value))) return;
    const text = `${describePath(path)} cannot go back to ${shown(path, value)} before a reboot`;
    amend(store, (live) => ({
      ...live,
      notes: [...live.notes.filter(({ about }) => about !== path), { about: path, bootId, text }],
    }));
    return;
  }
  if (what === 'set') {
    const found = await kernel?.read(path);
    if (kernel && !found) throw new Error('the kernel has no such key, even with the modules loaded');
    // A module has brought the key just now. In a later boot, its value would be from Hostkeel's own file.
    const isNew = moduleOf(path) === undefined && bootId === header.bootId && !isRecorded(store, path);
    if (isNew && found?.value !== undefined) {
      addInverse(store, restoring(path, found.value));
      amendValue(store, { path, original: found.value });
    }
    if (!(await succeeds(system, setting(path, value)))) throw new Error('the kernel rejects the value');
  }
  const reads = (await kernel?.read(path))?.value;
  if (reads !== undefined && !alike(value, reads)) amendValue(store, { path, reads });
}

async function succeeds(system: System, command: { label: string; program: string[] }): Promise<boolean> {
  try {
    await system.run({ ...command, verb: 'run' });
    return true;
  } catch (error) {
    if (wasInterrupted(error)) throw error;
    return false;
  }
}

function isRecorded(store: Store, path: string): boolean {
  return readRecord(store, STATE.transaction)?.live?.values.some((each) => each.path === path) ?? false;
}

function amendValue(store: Store, value: RecordedValue): void {
  amend(store, (live) => {
    const known = live.values.find(({ path }) => path === value.path);
    return { ...live, values: [...live.values.filter((each) => each !== known), { ...known, ...value }] };
  });
}

function amend(store: Store, change: (live: LiveRecord) => LiveRecord): void {
  const next = readRecord(store, STATE.transaction);
  if (!next) throw store.damaged(STATE.transaction, STATE.record);
  const text = JSON.stringify({ ...next, live: change(next.live ?? NOTHING_LIVE) });
  store.writer.replace(store.path(STATE.transaction, STATE.record), bytes(text));
}
