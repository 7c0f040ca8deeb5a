import { isDeepStrictEqual } from 'node:util';
import { type Change, type DesiredHost, emptyHost } from '@hostkeel/host-model';
import { fileStatements } from '../edits/statements.js';
import { derivedFiles } from '../live/files.js';
import { changeKey } from '../plan/changes.js';

/** A test for entries that both configs state alike: there only the host can have changed. */
export function statedAlike(
  committed: DesiredHost | undefined,
  desired: DesiredHost,
): (entry: Pick<Change, 'kind' | 'name'>) => boolean {
  let both: Map<string, unknown>[] | undefined;
  return (entry) => {
    both ??= [committed ?? emptyHost(''), desired].map(statements);
    const [before, after] = both.map((stated) => stated.get(changeKey(entry)));
    return after !== undefined && isDeepStrictEqual(plain(after), plain(before));
  };
}

/** What a config says of each entry, by the key of its change. */
export function statements({
  files,
  directories,
  links,
  units,
  users,
  groups,
  extras,
}: DesiredHost): Map<string, unknown> {
  const all: [Change['kind'], string, unknown][] = [
    ...[...files, ...derivedFiles(extras)].map((each): (typeof all)[0] => ['file', each.path, each]),
    ...directories.map((each): (typeof all)[0] => ['directory', each.path, each]),
    ...links.map((each): (typeof all)[0] => ['link', each.path, each]),
    ...units.map((each): (typeof all)[0] => ['unit', each.name, each]),
    ...groups.map((each): (typeof all)[0] => ['group', each.name, each]),
    ...users.flatMap(({ sshAuthorizedKeys, ...user }): typeof all => [
      ['user', user.name, user],
      ['sshkey', user.name, sshAuthorizedKeys],
    ]),
    ...fileStatements(extras, users),
  ];
  return new Map(all.map(([kind, name, statement]) => [changeKey({ kind, name }), statement]));
}

/** Without what has no effect on the disk: `keep`, and fields that are present but undefined. */
function plain(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(plain);
  if (typeof value !== 'object' || value === null || Buffer.isBuffer(value)) return value;
  const fields = Object.entries(value).filter(([key, field]) => key !== 'keep' && field !== undefined);
  return Object.fromEntries(fields.map(([key, field]) => [key, plain(field)]));
}
