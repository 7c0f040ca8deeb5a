import { resolve as absolute } from 'node:path';
import { type Change, type DesiredHost, SECRET_STAND_IN, withDeclared } from '@hostkeel/host-model';
import { realDisk } from '../disk/disk.js';
import { ABSENT, type Node } from '../disk/node.js';
import { type Look, parentsOf, resolve, resolveParents } from '../disk/resolve.js';
import { readConfig } from '../state/config-copy.js';
import { Store } from '../state/store.js';
import { statedAlike } from './statements.js';

/**
 * For someone who may ask what a config would change, and may not read the host: "no change" would confirm a
 * guess at a private file. Gives the config to prepare instead, and the changes to tell for those files.
 */
export function withoutGuesses(root: string, desired: DesiredHost): { safe: DesiredHost; assumed: Change[] } {
  const store = new Store(absolute(root), realDisk);
  const committed = readConfig(store);
  const isCommitted = statedAlike(committed, desired);
  const look: Look = (path) => store.tree.glance(path);
  const { files, links, extras } = desired;
  const edits = extras?.edits ?? [];
  const views = [look, withLinks(look, links)];
  const guessed = new Set(
    [...files.filter(({ contents, append }) => contents ?? append), ...edits]
      .map(({ path }) => path)
      .filter((name) => !isCommitted({ kind: 'file', name }) && views.some((view) => isPrivate(view, name))),
  );
  const changes = [...guessed].map((name): Change => ({ kind: 'file', name, change: 'modified' }));
  const assumed = withDeclared(changes, committed?.extras?.actions, extras?.actions);
  // What these come to, a refusal included, depends on what the file holds.
  const tried = files.filter(
    ({ path, overwrite, append }) => !guessed.has(path) || (overwrite !== false && !append),
  );
  // A refusal may quote a program's settings, so no secret is put where the asker likes.
  const blanked = tried.map((file) =>
    file.secret && !isCommitted({ kind: 'file', name: file.path })
      ? { ...file, [file.append ? 'append' : 'contents']: Buffer.from(SECRET_STAND_IN) }
      : file,
  );
  // An edit matches the start of a line, so even a refusal could give a file away letter by letter.
  const harmless = edits.filter(({ path }) => !guessed.has(path));
  const fewer = harmless.length < edits.length && { extras: { ...extras, edits: harmless } };
  return { safe: { ...desired, files: blanked, ...fewer }, assumed };
}

/** The host as it would be with the config's own symlinks. */
function withLinks(look: Look, links: DesiredHost['links']): Look {
  const made = new Map<string, Node>();
  const view: Look = (path) => made.get(path) ?? look(path);
  for (const { path, target } of links) {
    try {
      made.set(resolveParents(view, path), { ...ABSENT, kind: 'symlink', target });
    } catch {
      // Preparing refuses such a link, and says why.
    }
  }
  return view;
}

/** A file that other users of the host cannot read, or one of which that cannot be told. */
function isPrivate(look: Look, given: string): boolean {
  try {
    const path = resolve(look, given);
    const { kind, mode } = look(path);
    const closed = (parent: string): boolean => (look(parent).mode & 0o001) === 0;
    return kind === 'file' && ((mode & 0o004) === 0 || parentsOf(path).some(closed));
  } catch {
    return true;
  }
}
