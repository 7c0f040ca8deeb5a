import { posix } from 'node:path';
import type { ChangeKind, FileEdit } from '@hostkeel/host-model';
import {
  addsToHostFile,
  type Directory,
  type File,
  isSecretUrl,
  octal,
  type Owner,
  type Unit,
  UNIT_DIRECTORY,
} from '@hostkeel/ignition';
import { additionsOf, ignitionOf, partsOf } from '@hostkeel/render';
import { type Contents, contentsOf, shown } from './contents.js';
import type { PoolConfig } from './pool-config.js';

/** What a path ends up as on a node. */
export interface Entry {
  kind: 'file' | 'directory' | 'link' | 'unit' | 'dropin' | 'edited' | 'absent' | 'derived' | 'unmanaged';
  /** Absent where the host's own stay. */
  mode?: string;
  user?: string;
  group?: string;
  contents?: Contents;
  /** `contents` go after those of the host's own file. */
  appended?: boolean;
  target?: string;
  hard?: boolean;
  unit?: string;
  enabled?: boolean;
  masked?: boolean;
  dropins?: string[];
  edits?: { name: string; type: 'line' | 'block'; replaces?: Contents; contents: Contents }[];
}

const UNIT_NAME = /^[^/]+\.(service|socket|timer|path|target|mount|automount|swap|slice|scope|device)$/;
const PLAIN = { mode: '0644', user: 'root', group: 'root' };

/** A unit's name stands for its file. */
export function pathOfUnit(name: string): string | undefined {
  return UNIT_NAME.test(name) ? `${UNIT_DIRECTORY}/${name}` : undefined;
}

export function unitAt(path: string): { unit: string; dropin?: string } | undefined {
  const [directory, name] = [posix.dirname(path), posix.basename(path)];
  if (directory === UNIT_DIRECTORY) return UNIT_NAME.test(name) ? { unit: name } : undefined;
  const unit = posix.basename(directory, '.d');
  const isDropin = directory === `${UNIT_DIRECTORY}/${unit}.d` && UNIT_NAME.test(unit);
  return isDropin ? { unit, dropin: name } : undefined;
}

/** The entries that the agent makes this file from, if it is such a file. */
export function derivedFrom(path: string): { kind: ChangeKind; name?: string } | undefined {
  if (/^\/etc\/sysctl\.d\/zz-hostkeel\.conf$/.test(path)) return { kind: 'sysctl' };
  if (/^\/etc\/(modules-load|modprobe)\.d\/zz-hostkeel\.conf$/.test(path)) return { kind: 'module' };
  const name = /^(?:(?:\/var)?\/home\/([^/]+)|\/(root))\/\.ssh\/authorized_keys(?:\.d\/ignition)?$/.exec(
    path,
  );
  return name ? { kind: 'sshkey', name: name[1] ?? name[2] } : undefined;
}

export function entryAt(path: string, config: PoolConfig): Entry | undefined {
  const { storage = {}, systemd } = ignitionOf(config.rendered);
  const { absent = [], edits = [] } = additionsOf(config.rendered);
  const here = (entry: { path: string }): boolean => entry.path === path;
  const [file, directory, link] = [
    storage.files?.find(here),
    storage.directories?.find(here),
    storage.links?.find(here),
  ];
  if (file) return fileEntry(file, config);
  if (directory) return { kind: 'directory', ...statedIn(directory) };
  if (link) return { kind: 'link', target: link.target, hard: link.hard ?? false, ...ownersOf(link) };
  if (absent.some(here)) return { kind: 'absent' };
  if (edits.some(here)) return { kind: 'edited', edits: edits.filter(here).map(editOf) };
  const place = unitAt(path);
  const unit = systemd?.units?.find(({ name }) => name === place?.unit);
  return unit && unitEntry(path, unit, place?.dropin);
}

function fileEntry(file: File, { node }: PoolConfig): Entry {
  const parts = partsOf(file);
  const secret = parts.some(({ source }) => isSecretUrl(source));
  const contents = parts.length > 0 ? contentsOf(file.path, parts, node) : undefined;
  const mode = file.mode ?? (secret ? 0o600 : undefined);
  if (contents && !addsToHostFile(file))
    return { kind: 'file', mode: octal(mode ?? 0o644), ...ownersOf(file), contents };
  return { kind: 'file', ...statedIn({ ...file, mode }), ...(contents && { contents, appended: true }) };
}

function unitEntry(path: string, unit: Unit, dropinName: string | undefined): Entry | undefined {
  const { name, contents, enabled, mask, dropins = [] } = unit;
  if (dropinName === undefined)
    return {
      kind: 'unit',
      unit: name,
      enabled,
      masked: mask,
      dropins: dropins.map((dropin) => dropin.name),
      ...(contents && !mask && { ...PLAIN, contents: shown(path, Buffer.from(contents)) }),
    };
  const dropin = dropins.find((each) => each.name === dropinName);
  if (!dropin) return undefined;
  // A drop-in with nothing in it removes the host's own.
  return dropin.contents
    ? { kind: 'dropin', unit: name, ...PLAIN, contents: shown(path, Buffer.from(dropin.contents)) }
    : { kind: 'absent', unit: name };
}

function editOf({ path, name, line, replaces, block = '' }: FileEdit): NonNullable<Entry['edits']>[number] {
  return {
    name,
    type: line === undefined ? 'block' : 'line',
    ...(replaces !== undefined && { replaces: shown(path, Buffer.from(replaces)) }),
    contents: shown(path, Buffer.from(line ?? block)),
  };
}

/** What the host has already keeps whatever the config leaves unsaid. */
function statedIn({ mode, user, group }: Directory): Pick<Entry, 'mode' | 'user' | 'group'> {
  return {
    mode: mode === undefined ? undefined : octal(mode),
    user: user && describeOwner(user),
    group: group && describeOwner(group),
  };
}

function ownersOf({ user, group }: Pick<Directory, 'user' | 'group'>): Pick<Entry, 'user' | 'group'> {
  return { user: describeOwner(user), group: describeOwner(group) };
}

export function describeOwner({ id = 0, name = '' }: Owner = {}): string {
  return name || (id === 0 ? 'root' : String(id));
}

/** Every path that the config names. */
export function managedPaths({ rendered }: PoolConfig): string[] {
  const { storage: { files = [], directories = [], links = [] } = {}, systemd } = ignitionOf(rendered);
  const { absent = [], edits = [] } = additionsOf(rendered);
  const units = (systemd?.units ?? []).flatMap(({ name, dropins = [] }) => [
    `${UNIT_DIRECTORY}/${name}`,
    ...dropins.map((dropin) => `${UNIT_DIRECTORY}/${name}.d/${dropin.name}`),
  ]);
  const paths = [...files, ...directories, ...links, ...absent, ...edits].map(({ path }) => path);
  return [...new Set([...paths, ...units])].sort();
}
