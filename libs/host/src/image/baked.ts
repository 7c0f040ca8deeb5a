import { ABSENT, holdsData, type Node, sameShape, shapeOf } from '../disk/node.js';
import type { Tree } from '../disk/tree.js';
import type { Findings } from '../plan/findings.js';
import type { Planned } from '../plan/planned.js';
import type { Entry, HostRecord, Managed } from '../state/record.js';
import { ImageFiles } from './files.js';

const UNIT_PATH =
  /^\/etc\/systemd\/system\/(?:(?<parent>[^/]+)\.d\/(?<dropin>[^/]+)|(?:[^/]+\.(?:wants|requires|upholds)\/)?(?<unit>[^/]+))$/;

/** What the booted image adds to the record. */
export interface Inherited {
  /** Every path that it lists. */
  listed: string[];
  paths: Managed[];
  /** The base image's files, by the names that they get in `originals/`. */
  originals: Map<string, Planned>;
}

/**
 * Takes over the baked paths that the record has never seen, as if Hostkeel had written them on this host.
 * Each is looked at once: what stands there after it was released is the host's own, even with equal bytes.
 */
export function inheritBaked(
  tree: Tree,
  record: HostRecord | undefined,
  serial: number,
  findings: Findings,
): Inherited {
  const image = new ImageFiles(tree);
  const { baked } = image;
  const inherited: Inherited = { listed: [...baked.keys()], paths: [], originals: new Map() };
  const seen = new Set([...(record?.baked ?? []), ...(record?.paths ?? []).map(({ path }) => path)]);
  for (const [path, listed] of baked) {
    const now = !seen.has(path) && tree.reaches(path) ? tree.inspect(path) : ABSENT;
    if (now.kind === 'absent' || now.kind === 'special') continue;
    const brought = image.defaultAt(path);
    const original = image.baseAt(path);
    const hostsOwn = brought.kind !== 'absent' && brought.digest !== now.digest;
    if (hostsOwn || sameShape(now, original)) continue;
    if (!tree.isWritable(path.slice(0, path.lastIndexOf('/') + 1))) {
      findings.warn(path, 'it is in a read-only part of the image, so only another image can change it');
      continue;
    }
    const saved = holdsData(original) ? `${serial}-baked-${inherited.originals.size}` : undefined;
    if (saved) inherited.originals.set(saved, original);
    inherited.paths.push({
      path,
      entry: entryFor(listed, now),
      written: shapeOf(now),
      original: { ...shapeOf(original), saved },
    });
  }
  return inherited;
}

function entryFor(path: string, { kind }: Node): Entry | undefined {
  if (kind === 'directory') return undefined;
  const { parent, dropin, unit = parent } = UNIT_PATH.exec(path)?.groups ?? {};
  if (unit) return { kind: 'unit', name: unit, dropin, keep: false };
  return { kind: kind === 'file' ? 'file' : 'link', name: path, keep: false };
}
