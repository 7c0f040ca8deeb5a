import { check } from '@hostkeel/host-model';
import * as z from 'zod';
import { decodeEdits, type Edit } from '../accounts/edits.js';
import { cmdlineTerms } from '../boot/terms.js';
import { switchTerms } from '../image/terms.js';
import { holdsData } from '../disk/node.js';
import { operation } from '../effects/effect.js';
import type { Outcome } from '../host.js';
import type { Step } from '../plan/steps.js';
import { JOURNAL, STATE } from '../state/layout.js';
import type { Store } from '../state/store.js';
import { upgradeTerms } from '../upgrades/terms.js';
import { decodeLines } from './lines.js';

const command = z.union([
  z.object({ verb: z.literal('daemon-reload') }),
  z.object({ verb: z.enum(['restart', 'reload', 'stop']), unit: z.string() }),
  z.object({ verb: z.literal('run'), program: z.array(z.string()) }),
]);

const image = switchTerms.extend({
  backEnd: z.string(),
  name: z.string(),
  digest: z.string(),
});

export type ImageHeader = z.infer<typeof image>;

const header = z.object({
  id: z.string(),
  serial: z.number(),
  config: z.string(),
  configDigest: z.string(),
  /** The boot in which the files were written. */
  bootId: z.string(),
  reboot: z.boolean(),
  /** The reboot was asked for, on the config that the host has. It does not count against that config's cap. */
  uncounted: z.boolean().optional(),
  /** Nothing changes but the boot, so an undo has nothing to reboot into. */
  onlyReboots: z.boolean().optional(),
  commands: z.array(command),
  undoCommands: z.array(command),
  operations: z.array(operation).optional(),
  checks: z.array(check).optional(),
  cmdline: cmdlineTerms.optional(),
  upgrade: upgradeTerms.optional(),
  /** Present if the change switches the OS image. */
  image: image.optional(),
});

export type Header = z.infer<typeof header>;

const word = z.string();
const decimal = word.regex(/^\d+$/).transform(Number);
const octal = word.regex(/^[0-7]+$/).transform((digits) => parseInt(digits, 8));
const undoAction = z.enum(['remove', 'restore', 'directory', 'attributes']);

const undoLine = z
  .tuple([word, undoAction, octal, decimal, decimal, word, word, word, word.startsWith('/')])
  .transform(([number, action, mode, uid, gid, inode, beforeDigest, afterDigest, path]) => ({
    number,
    action,
    attributes: { mode, uid, gid },
    inode,
    beforeDigest,
    afterDigest,
    path,
  }));

export type UndoStep = z.infer<typeof undoLine>;

export function undoWords(
  { path, before, after, inPlace }: Pick<Step, 'path' | 'before' | 'after' | 'inPlace'>,
  number: number | string,
): string[] {
  const replacing = holdsData(before) ? 'restore' : before.kind === 'directory' ? 'directory' : 'remove';
  const action: UndoStep['action'] = inPlace ? 'attributes' : replacing;
  // With five digits, chmod also clears the setgid bit of a directory.
  const mode = before.mode.toString(8).padStart(5, '0');
  return [number, action, mode, before.uid, before.gid, before.inode, before.digest, after.digest, path].map(
    String,
  );
}

/** Refuses a list that is cut short within a line, which would name another path or command, or has stray bytes. */
export function readWhole(store: Store, name: string): string | undefined {
  const text = store.tree.text(store.path(STATE.transaction, name));
  if (text && (!text.endsWith('\n') || /[^\w./:@ \n\\-]|\\(?!0[0-3][0-7]{2})/.test(text)))
    throw store.damaged(STATE.transaction, name);
  return text;
}

function readList<T>(store: Store, name: string, line: z.ZodType<T>): T[] {
  const text = readWhole(store, name);
  const list = z.array(line).safeParse(text === undefined ? text : decodeLines(text));
  if (!list.success) throw store.damaged(STATE.transaction, name);
  return list.data;
}

export function readUndoSteps(store: Store, list: string = JOURNAL.undoSteps): UndoStep[] {
  return readList(store, list, undoLine);
}

export function editsName(number: number | string): string {
  return `${JOURNAL.before}/${number}.edits`;
}

/** Marks a step that leaves the mode and owner alone, so that others' change to them is kept too. */
export function theirsName(number: number | string): string {
  return `${JOURNAL.before}/${number}.theirs`;
}

/** Undefined unless the step changed a file that others write too. */
export function readEdits(store: Store, { number }: UndoStep): Edit[] | undefined {
  const text = readWhole(store, editsName(number));
  const edits = text === undefined ? undefined : decodeEdits(text);
  if (text !== undefined && !edits) throw store.damaged(STATE.transaction, editsName(number));
  return edits;
}

export function readCommitMoves(store: Store): [from: string, to: string][] {
  return readList(store, JOURNAL.commitMoves, z.tuple([word, word]));
}

export function readOpen(store: Store): Header | undefined {
  if (!store.has(STATE.transaction)) return undefined;
  const open = store.json(header, STATE.transaction, JOURNAL.header);
  // A reader without the lock may have seen the transaction end just now.
  if (!open && store.has(STATE.transaction)) throw store.damaged(STATE.transaction, JOURNAL.header);
  return open;
}

export function readLast(store: Store): Outcome | undefined {
  const last = store.json(header, STATE.last, JOURNAL.header);
  const verdict = store.text(STATE.last, JOURNAL.outcome);
  if (!last || verdict === undefined) return undefined;
  const { id, config } = last;
  if (verdict === JOURNAL.commit) return { id, config, result: 'committed' };
  const reason = store.text(STATE.last, JOURNAL.reason) ?? 'no reason was recorded';
  return { id, config, result: 'rolled-back', reason };
}

/** Saved files are named by serial, so it must outrun them even if someone has deleted `last`. */
export function nextSerial(store: Store): number {
  const used = [
    ...store.tree.list(store.path(STATE.originals)).map((name) => name.split('-')[0]),
    ...store.tree.list(store.path(STATE.rescued)).map((name) => name.split('.')[1]),
  ];
  const last = store.json(header, STATE.last, JOURNAL.header)?.serial ?? 0;
  return used.reduce((highest, serial) => Math.max(highest, Number(serial) || 0), last) + 1;
}
