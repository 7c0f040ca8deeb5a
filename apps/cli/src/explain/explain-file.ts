import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { type Disruption, explainChange } from '@hostkeel/disruption';
import { type Change, type Platform, withDeclared } from '@hostkeel/host-model';
import { closest, isOwnPath } from '@hostkeel/ignition';
import { additionsOf, applies, type Origin, originsOf } from '@hostkeel/render';
import { platformIn } from '../node/choose-node.js';
import { derivedFrom, type Entry, entryAt, managedPaths, unitAt } from './entry.js';
import type { PoolConfig } from './pool-config.js';
import { type Setter, settersOf } from './setters.js';

const MAX_NEAR = 5;

export interface Cost extends Disruption {
  rule: string;
  /** A preset that is off, and would avoid the reboot. */
  preset?: string;
}

/** `explain file -o json` prints this as it is. */
export interface FileExplanation extends Entry {
  path: string;
  pool: string;
  node?: string;
  platform: Platform;
  /** In merge order. */
  configs: Setter[];
  /** Absent for a path that no config may name. */
  cost?: Cost;
  /** Where the rule looks at contents: what the edits cost that it finds harmless. */
  leastCost?: Cost;
  /** For a path that is not managed, some that are. */
  near?: string[];
  notes: string[];
}

export function explainFile(path: string, config: PoolConfig): FileExplanation {
  const { pool, node, notes } = config;
  const found = entryAt(path, config);
  const origins = originsAt(path, found, config);
  const source = found ? undefined : origins.findLast(({ when }) => applies(when, node.view));
  const entry = found ?? {
    kind: source && source.kind === derivedFrom(path)?.kind ? 'derived' : 'unmanaged',
  };
  const own = isOwnPath(path);
  return {
    path,
    pool,
    ...(node.view.name && { node: node.view.name }),
    platform: platformIn(node.view),
    ...entry,
    configs: settersOf(origins, config),
    ...(!own && costsOf(changeOf(path, entry, source), config)),
    ...(entry.kind === 'unmanaged' && { near: near(path, managedPaths(config)) }),
    notes: own ? [...notes, "this path is Hostkeel's own, and no config may name it"] : notes,
  };
}

function originsAt(path: string, entry: Entry | undefined, { provenance }: PoolConfig): readonly Origin[] {
  const direct = originsOf(provenance, 'file', path);
  if (entry && entry.unit === undefined) return direct;
  const place = unitAt(path);
  if (place) {
    const ofUnit = originsOf(provenance, 'unit', place.unit);
    const field = `dropin ${place.dropin ?? ''}`;
    const ofDropin = ofUnit
      .filter(({ fields }) => fields.has(field))
      .map((origin) => ({ ...origin, fields: new Map([['contents', origin.fields.get(field)]]) }));
    return [...direct, ...(place.dropin === undefined ? ofUnit : ofDropin)];
  }
  const from = derivedFrom(path);
  const feeds = ({ kind, name }: Origin): boolean => kind === from?.kind && name === (from.name ?? name);
  return [...direct, ...[...provenance.values()].flat().filter(feeds)];
}

function changeOf(path: string, { kind, unit }: Entry, source: Origin | undefined): Change {
  if (kind === 'derived' && source) return { kind: source.kind, name: source.name, change: 'modified' };
  const name = kind === 'unmanaged' ? unitAt(path)?.unit : unit;
  if (name !== undefined) return { kind: 'unit', name, change: 'modified' };
  return { kind: kind === 'directory' || kind === 'link' ? kind : 'file', name: path, change: 'modified' };
}

function costsOf(
  change: Change,
  { rendered, context }: PoolConfig,
): Pick<FileExplanation, 'cost' | 'leastCost'> {
  const [declared = change] = withDeclared([change], additionsOf(rendered).actions);
  const costIf = (benign: boolean): Cost => {
    const { disruption, ...why } = explainChange({ ...declared, benign }, context);
    return { ...disruption, ...why };
  };
  // Only a file has contents for a rule to look at.
  const [cost, leastCost] = [costIf(false), costIf(change.kind === 'file')];
  return isDeepStrictEqual(cost, leastCost) ? { cost } : { cost, leastCost };
}

/** A slip of the keys first, then what lies beneath it, has its name, or lies beside it. */
function near(path: string, managed: readonly string[]): string[] {
  const candidates = [
    closest(path, managed) ?? [],
    managed.filter((each) => each.startsWith(path === '/' ? path : `${path}/`)),
    managed.filter((each) => posix.basename(each) === posix.basename(path)),
    managed.filter((each) => posix.dirname(each) === posix.dirname(path)),
  ];
  return [...new Set(candidates.flat())].slice(0, MAX_NEAR);
}
