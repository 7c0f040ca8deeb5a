import * as z from 'zod';
import { TABLE_NAMES } from '../accounts/table.js';
import { bootRecord } from '../boot/terms.js';
import { NODE_KINDS } from '../disk/node.js';
import { liveRecord } from '../live/record.js';
import { packagesRecord } from '../packages/record.js';
import { STATE } from './layout.js';
import type { Store } from './store.js';

const shape = z.object({
  kind: z.enum(NODE_KINDS),
  mode: z.number(),
  uid: z.number(),
  gid: z.number(),
  digest: z.string(),
});

const entry = z.object({
  kind: z.enum(['file', 'directory', 'link', 'unit', 'user', 'sshkey', 'group']),
  name: z.string(),
  dropin: z.string().optional(),
  keep: z.boolean(),
});

const managed = z.object({
  /** Resolved: no symlink leads to it. */
  path: z.string(),
  /** Absent for a directory that was made only to hold something. */
  entry: entry.optional(),
  written: shape,
  /** The entry asks for a file and leaves its bytes to others. */
  anyContents: z.boolean().optional(),
  /**
   * What the host had. Absent if the path was already right, and so is still the host's own.
   * `saved` names it in `originals/`; a file without that is in place, with another mode or owner.
   */
  original: shape.extend({ saved: z.string().optional() }).optional(),
});

const row = z.object({ entry, table: z.enum(TABLE_NAMES), name: z.string() });
const field = row.extend({ index: z.number() });

/** One edit of an account file, with what it takes to undo it. */
const holding = z.discriminatedUnion('did', [
  row.extend({ did: z.literal('add') }),
  /** `position` counts the lines above it that are not Hostkeel's. */
  row.extend({ did: z.literal('remove'), line: z.string(), position: z.number() }),
  field.extend({ did: z.literal('set'), original: z.string(), written: z.string() }),
  field.extend({ did: z.literal('join'), member: z.string() }),
  /** `repeated` if the list named the member once more. */
  field.extend({ did: z.literal('leave'), member: z.string(), position: z.number(), repeated: z.boolean() }),
]);

/** The digest of the host's own file, if that lacked its last line break. */
const unterminated = z.string().optional();

const accountFile = z.object({ digest: z.string(), unterminated });

const keyFile = z.object({
  named: z.string(),
  home: z.string(),
  uid: z.number(),
  /** A line that was not `added` was there already, and is the host's own. */
  keys: z.array(z.object({ entry, line: z.string(), added: z.boolean() })),
  /** Whether Hostkeel made the file, and whether it made the markers. */
  made: z.boolean(),
  markers: z.boolean(),
  unterminated,
});

/** The lines that a key rule took out of a file, each with its index. */
const barredKeys = keyFile.pick({ named: true, home: true, uid: true, unterminated: true }).extend({
  entry,
  lines: z.array(z.object({ line: z.string(), position: z.number() })),
});

/** A line, or a block with its markers, in a file that is otherwise the host's. */
const heldPart = z.object({
  entry,
  name: z.string(),
  lines: z.array(z.string()),
  replaces: z.string().optional(),
  /** Which of the lines that read the same it is, from 1. */
  ordinal: z.number(),
  /** What returns in its place. If that is the part itself, the host had it already. */
  displaced: z.array(z.string()),
});

/** `rest` is the digest of all other lines, and `tail` the host's last line if that had no line break. */
const editedFile = z.object({
  path: z.string(),
  parts: z.array(heldPart),
  rest: z.string(),
  tail: z.string().optional(),
});

const accounts = z.object({
  holdings: z.array(holding),
  files: z.partialRecord(z.enum(TABLE_NAMES), accountFile.optional()),
  keyFiles: z.array(keyFile),
  /** The users who have a key rule, and what those rules took away. */
  keyRules: z.object({ users: z.array(z.string()), files: z.array(barredKeys) }).optional(),
  /** Of the users that Hostkeel has ever made, for as long as the directory lasts. */
  homes: z.array(z.string()),
});

/** `source` is what that back end takes to fetch it again. */
const originalImage = z.object({
  backEnd: z.string(),
  image: z.string(),
  digest: z.string(),
  source: z.array(z.string()),
});

/** Stands for /etc after a switch of image, which makes a directory that could not be known beforehand. */
export const MERGED_ETC = 'merged';

const record = z.object({
  config: z.string(),
  /** Tells apart two configs of one name. */
  configDigest: z.string(),
  basis: z.string().optional(),
  installation: z.string(),
  storageDigest: z.string(),
  /** Which directory /etc was. Another one means that the host has replaced it. */
  etc: z.string(),
  paths: z.array(managed),
  accounts: accounts.optional(),
  edits: z.array(editedFile).optional(),
  /** The image that the host ran before Hostkeel first changed it. */
  originalImage: originalImage.optional(),
  boot: bootRecord.optional(),
  /** The paths that are baked into the image and have been accounted for. */
  baked: z.array(z.string()).optional(),
  live: liveRecord.optional(),
  packages: packagesRecord.optional(),
  /** Marks each version that a package has left for a managed file, and that has been accounted for. */
  shipped: z.array(z.string()).optional(),
});

/** The part of a config that asks for a path. */
export type Entry = z.infer<typeof entry>;
export type Managed = z.infer<typeof managed>;
export type Original = NonNullable<Managed['original']>;
export type Holding = z.infer<typeof holding>;
export type AccountFile = z.infer<typeof accountFile>;
export type KeyFile = z.infer<typeof keyFile>;
export type BarredKeys = z.infer<typeof barredKeys>;
export type HeldPart = z.infer<typeof heldPart>;
export type EditedFile = z.infer<typeof editedFile>;
export type AccountsRecord = z.infer<typeof accounts>;
export type OriginalImage = z.infer<typeof originalImage>;
/** What the last committed config did to the host. */
export type HostRecord = z.infer<typeof record>;

/** The committed record, or the one that waits `within` a journal. */
export function readRecord(store: Store, ...within: string[]): HostRecord | undefined {
  return store.json(record, ...within, STATE.record);
}

export function isHardLink(path: Managed | undefined): boolean {
  return path?.entry?.kind === 'link' && path.written.kind === 'file';
}

/** Hostkeel changed only the mode or owner of what the host had. */
export function changedInPlace({ original, written }: Managed): boolean {
  return original?.kind === written.kind && original.kind !== 'absent' && original.saved === undefined;
}

/** The record as if no entry had asked to be kept. */
export function withoutKeep(kept: HostRecord | undefined): HostRecord | undefined {
  return (
    kept &&
    record.parse(JSON.parse(JSON.stringify(kept, (key, value: unknown) => (key === 'keep' ? false : value))))
  );
}
