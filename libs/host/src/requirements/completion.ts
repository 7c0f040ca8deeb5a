import { posix } from 'node:path';
import { ABSENT } from '../disk/node.js';
import type { Claims } from '../plan/claims.js';
import type { Draft } from '../plan/draft.js';
import { newFile } from '../plan/planned.js';
import { readService, type Service } from '../units/service.js';

/** The unit that a drop-in belongs to. */
export function unitOf(dropIn: string): string {
  return posix.basename(posix.dirname(dropIn), '.d');
}

/** Adds to a file of the config what only this node knows. It stays the config's, and goes with it. */
export function complete({ draft, byPath }: Claims, named: string, edit: (text: string) => string): void {
  const path = draft.resolveParents(named);
  const { kind, mode, uid, gid } = draft.at(path);
  if (!byPath.has(path) || kind !== 'file') return;
  const text = draft.read(path).toString();
  const edited = edit(text);
  if (edited !== text) draft.set(path, newFile(Buffer.from(edited), { mode, uid, gid }));
}

/** The service as it would be without one of its drop-ins. */
export function serviceWithout(draft: Draft, dropIn: string): Service | undefined {
  const without = draft.fork();
  without.set(draft.resolveParents(dropIn), ABSENT);
  return readService(without, unitOf(dropIn));
}
