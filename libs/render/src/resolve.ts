import { Buffer } from 'node:buffer';
import type { MachineConfig } from '@hostkeel/api';
import { type DesiredFile, type DesiredHost, messageOf, type Owner, printable } from '@hostkeel/host-model';
import {
  addsToHostFile,
  type Directory,
  type File,
  FILE_TOO_LARGE,
  MAX_FILE_BYTES,
  schemeOf,
  type Resource,
  type Schemes,
  type Storage,
  unpack,
} from '@hostkeel/ignition';
import { additionsOf } from './extras/schema.js';
import { digestOf } from './identity.js';
import { dropinKey, keptIn } from './keep/kept.js';
import { splitKernelArguments } from './os-fields.js';
import { entryKey, STORAGE_SECTIONS } from './provenance.js';
import { ignitionOf, partsOf, SECRET_MODE } from './rendered-config.js';
import { allFilesOf } from './sources.js';
import { MAX_TOTAL_BYTES, TOTAL_TOO_LARGE } from './total-size.js';

/** Gives the bytes that a source holds, as stored. */
export type ReadSource = (request: {
  url: string;
  httpHeaders: readonly { name: string; value?: string }[];
  /** The same, with its compression and hash. */
  part: Resource & { source: string };
}) => Promise<Uint8Array>;

/** Names each file whose source has a scheme that is not among `schemes`. */
export function sourceProblems(rendered: MachineConfig, schemes: ReadonlySet<string>): string[] {
  return allFilesOf(rendered).flatMap((file) =>
    [...new Set(partsOf(file).map(({ source }) => schemeOf(source) ?? ''))]
      .filter((scheme) => !schemes.has(scheme))
      .map((scheme) =>
        printable(
          `file ${file.path}: no loaded plugin serves "${scheme}:" sources; use a data URL, or load one`,
        ),
      ),
  );
}

/** Turns every source into bytes. An error names the file that it is about. */
export async function resolveConfig(
  rendered: MachineConfig,
  read: ReadSource,
  secretSchemes: Schemes = new Set(['secret']),
): Promise<DesiredHost> {
  const { storage = {}, systemd, passwd } = ignitionOf(rendered);
  const {
    kernelArguments,
    extensions = [],
    kernelType = '',
    osImageURL = '',
    fips = false,
  } = rendered.spec ?? {};
  const { variants, ...extras } = additionsOf(rendered);
  if (variants)
    throw new Error(`${rendered.metadata.name} differs from node to node, and no node was chosen`);
  const kept = keptIn(rendered);
  const keepsPath = ({ path }: Directory): boolean => kept.has(entryKey('file', path));
  const files: DesiredFile[] = [];
  let total = 0;
  // One at a time, so that a config with many remote files does not flood their server.
  for (const file of storage.files ?? []) {
    const desired = await resolveFile(file, keepsPath(file), read);
    total += (desired.contents ?? desired.append)?.length ?? 0;
    if (total > MAX_TOTAL_BYTES) throw new Error(printable(`file ${file.path}: ${TOTAL_TOO_LARGE}`));
    const secret = partsOf(file).some(({ source }) => secretSchemes.has(schemeOf(source) ?? ''));
    files.push(secret ? { ...desired, mode: desired.mode ?? SECRET_MODE, secret } : desired);
  }
  return {
    name: rendered.metadata.name,
    files,
    directories: (storage.directories ?? []).map((directory) => desiredNode(directory, keepsPath(directory))),
    links: (storage.links ?? []).map((link) => ({
      target: '',
      hard: false,
      ...desiredNode(link, keepsPath(link)),
    })),
    units: (systemd?.units ?? []).map(({ dropins = [], ...unit }) => ({
      ...unit,
      keep: kept.has(entryKey('unit', unit.name)),
      dropins: dropins.map((dropin) => ({ ...dropin, keep: kept.has(dropinKey(unit.name, dropin.name)) })),
    })),
    users: (passwd?.users ?? []).map(({ noLogInit, ...user }) => ({
      sshAuthorizedKeys: [],
      groups: [],
      ...user,
      keep: kept.has(entryKey('user', user.name)),
    })),
    groups: (passwd?.groups ?? []).map((group) => ({
      ...group,
      keep: kept.has(entryKey('group', group.name)),
    })),
    kernelArguments: splitKernelArguments(kernelArguments),
    extensions: [...new Set(extensions)].filter((name) => name !== ''),
    kernelType: kernelType || 'default',
    osImageUrl: osImageURL,
    fips,
    storageDigest: storageDigest(storage),
    ...(Object.keys(extras).length > 0 && { extras }),
  };
}

function desiredNode<T extends Directory>(
  { user, group, ...node }: T,
  keep: boolean,
): Omit<T, 'user' | 'group'> & DesiredFile {
  // Ignition reads an empty name as no name.
  const stated = (field: string, { id, name }: Owner = {}): object =>
    id === undefined && !name ? {} : { [field]: name ? { name } : { id } };
  return { ...node, ...stated('user', user), ...stated('group', group), keep };
}

async function resolveFile(file: File, keep: boolean, read: ReadSource): Promise<DesiredFile> {
  const { contents, append, ...node } = file;
  const pieces: Buffer[] = [];
  let size = 0;
  try {
    for (const part of partsOf(file)) {
      const piece = unpack(await read({ url: part.source, httpHeaders: part.httpHeaders ?? [], part }), part);
      size += piece.length;
      if (size > MAX_FILE_BYTES) throw new Error(FILE_TOO_LARGE);
      pieces.push(piece);
    }
  } catch (cause) {
    throw new Error(printable(`file ${file.path}: ${messageOf(cause)}`), { cause });
  }
  if (pieces.length === 0) return desiredNode(node, keep);
  return {
    ...desiredNode(node, keep),
    [addsToHostFile(file) ? 'append' : 'contents']: Buffer.concat(pieces),
  };
}

function storageDigest(storage: Storage): string {
  const sections = STORAGE_SECTIONS.map((section) => storage[section]);
  return sections.some(Boolean) ? digestOf(sections) : '';
}
