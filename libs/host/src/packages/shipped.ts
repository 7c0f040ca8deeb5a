import { unlessInterrupted } from '@hostkeel/host-model';
import { attributesOf, digestOf, type Node, shapeOf } from '../disk/node.js';
import { newFile, type Planned } from '../plan/planned.js';
import { STATE } from '../state/layout.js';
import { type HostRecord, type Managed, readRecord } from '../state/record.js';
import type { Store } from '../state/store.js';
import type { OsTools } from '../system/back-ends.js';

/** Where dpkg, ucf and rpm leave their version of a file that they find changed. shield.sh has the same list. */
const BESIDE = ['.dpkg-new', '.dpkg-dist', '.ucf-dist', '.rpmnew'];

type Version = Node & { at: string };

/** The record's paths, with the originals that packages have brought since. */
export interface Renewal {
  paths: Managed[];
  /** By the names that they get in `originals/`. */
  originals: Map<string, Planned>;
  /** As they were recorded. Their originals are rescued. */
  superseded: Managed[];
}

function isWholeFile({ entry, written, anyContents }: Managed): boolean {
  return entry !== undefined && written.kind === 'file' && !anyContents && entry.kind !== 'link';
}

/** What packages have left for a path. The later in the list, the more it counts. */
function versionsOf(store: Store, path: string, batches: readonly string[]): Version[] {
  const { tree } = store;
  const places = [
    ...batches.map((batch) => store.path(STATE.shipped, batch, digestOf(path))),
    ...(tree.reaches(path) ? BESIDE.map((suffix) => path + suffix) : []),
  ];
  // A name may be too long to take a suffix.
  return places
    .filter(
      (at) => Buffer.byteLength(at.slice(at.lastIndexOf('/') + 1)) <= 255 && tree.glance(at).kind === 'file',
    )
    .map((at) => ({ ...tree.inspect(at), at }));
}

function batchesIn(store: Store): string[] {
  return store.tree.list(store.path(STATE.shipped)).sort((a, b) => Number(a) - Number(b));
}

const markOf = ({ at, digest }: Version): string => digestOf(at, digest);

/** What lies beside the files now is accounted for, or is older than Hostkeel's charge of them. */
export function versionsSeen(store: Store, paths: readonly Managed[]): string[] {
  const batches = batchesIn(store);
  return paths.filter(isWholeFile).flatMap(({ path }) => versionsOf(store, path, batches).map(markOf));
}

/** `overwritten` has the paths that hold a package's own bytes in place of the config's. */
export function renewOriginals(
  store: Store,
  record: HostRecord | undefined,
  overwritten: ReadonlySet<string>,
  serial: number,
): Renewal {
  const renewal: Renewal = { paths: [], originals: new Map(), superseded: [] };
  const batches = batchesIn(store);
  for (const managed of record?.paths ?? []) {
    const { path, original, written } = managed;
    const renewable = isWholeFile(managed) && !record?.edits?.some((edited) => edited.path === path);
    const latest = [
      // A record from before this list cannot tell new from old.
      ...(renewable ? versionsOf(store, path, batches) : []).filter(
        (each) => record?.shipped?.includes(markOf(each)) === false,
      ),
      ...(renewable && overwritten.has(path) ? [{ ...store.tree.inspect(path), at: path }] : []),
    ].at(-1);
    if (
      latest?.kind !== 'file' ||
      latest.digest === (original ?? written).digest ||
      !isTrusted(store, latest, path)
    ) {
      renewal.paths.push(managed);
      continue;
    }
    const saved = `${serial}-shipped-${renewal.originals.size}`;
    // dpkg and rpm may give their copy the mode and owner of the managed file.
    const attributes = attributesOf(original?.kind === 'file' ? original : latest);
    const planned = newFile(store.tree.read(latest.at), attributes);
    renewal.originals.set(saved, planned);
    renewal.paths.push({ ...managed, original: { ...shapeOf(planned), saved } });
    renewal.superseded.push(managed);
  }
  return renewal;
}

/** In a directory that others may write, anyone could have made a file of such a name. */
function isTrusted({ tree, directory }: Store, { at }: Version, path: string): boolean {
  if (at === path || at.startsWith(`${directory}/`)) return true;
  const parent = tree.glance(path.slice(0, path.lastIndexOf('/')) || '/');
  const isRoots = ({ uid }: Node): boolean => uid === 0;
  return (
    (isRoots(parent) && (parent.mode & 0o022) === 0) ||
    (isRoots(tree.glance(at)) && tree.glance(at).links === 1)
  );
}

/** The managed files that a package has overwritten. Only one with strange bytes costs a question. */
export async function findOverwritten(store: Store, { backEnds, programs }: OsTools): Promise<Set<string>> {
  const { tree } = store;
  const found = new Set<string>();
  if (!programs || store.has(STATE.transaction)) return found;
  for (const { path, written, original } of readRecord(store)?.paths.filter(isWholeFile) ?? []) {
    const now = tree.reaches(path) ? tree.inspect(path) : undefined;
    if (now?.kind !== 'file' || [written.digest, original?.digest].includes(now.digest)) continue;
    for (const { packages } of backEnds) {
      // Bytes that nothing vouches for are rescued, so a failure loses nothing.
      if (await packages?.ships?.(path, programs).catch(unlessInterrupted(() => false))) found.add(path);
    }
  }
  return found;
}

/** After a commit, which has taken in all that earlier transactions set aside. */
export function pruneShipped(store: Store, serial: number): void {
  for (const batch of batchesIn(store).filter((each) => Number(each) < serial)) {
    store.writer.removeAll(store.path(STATE.shipped, batch));
  }
}
