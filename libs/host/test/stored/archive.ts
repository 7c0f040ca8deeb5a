import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { Tree } from '../../src/disk/tree.js';
import { IS_ROOT, STATE } from '../scratch.js';

// Git keeps no modes, owners, hard links or empty directories. So a tree is a map from each path to
// "KIND MODE UID:GID INODE CONTENTS", and the trees of one archive share their contents by digest.

export const FIXTURES = join(__dirname, 'fixtures');

const inodeOf = ({ dev, ino }) => `${dev}:${ino}`;

function store(contents, bytes) {
  const key = createHash('sha256').update(bytes).digest('hex').slice(0, 12);
  const isText = !bytes.includes(0) && Buffer.from(String(bytes)).equals(bytes);
  contents[key] = isText ? String(bytes).split('\n') : gzipSync(bytes).toString('base64');
  return key;
}

const load = (stored) =>
  Array.isArray(stored) ? Buffer.from(stored.join('\n')) : gunzipSync(Buffer.from(stored, 'base64'));

export function pack(host, contents) {
  const paths = {};
  const visit = (path) => {
    const stats = host.stat(path);
    const kind = stats.isDirectory() ? 'directory' : stats.isFile() ? 'file' : 'link';
    const facts = [kind, host.mode(path).toString(8), host.owner(path), inodeOf(stats)];
    if (kind === 'file') facts.push(store(contents, fs.readFileSync(host.at(path))));
    if (kind === 'link') facts.push(host.target(path));
    paths[path] = facts.join(' ');
    // A lock names a process of the machine that made the archive.
    if (kind === 'directory' && path !== `${STATE}/lock`)
      for (const name of host.list(path).sort()) visit(join(path, name));
  };
  visit('/');
  return { etc: new Tree(host.root).identity('/etc'), paths };
}

export function unpack(host, { etc, paths }, contents) {
  for (const name of host.list('/')) host.remove(name);
  const firstNames = new Map();
  const owners = {};
  for (const [path, facts] of Object.entries(paths)) {
    const [kind, mode, owner, inode, data] = facts.split(' ');
    const [uid, gid] = owner.split(':').map(Number);
    if (firstNames.has(inode)) host.put({ [path]: { hard: firstNames.get(inode) } });
    else if (kind === 'file') host.put({ [path]: { text: load(contents[data]) } });
    else host.put({ [path]: kind === 'link' ? { link: data } : {} });
    firstNames.set(inode, path);
    if (IS_ROOT) fs.lchownSync(host.at(path), uid, gid);
    else if (uid || gid) owners[path] = { uid, gid };
    if (kind !== 'link') fs.chmodSync(host.at(path), parseInt(mode, 8));
  }
  if (!IS_ROOT) host.put({ [`${STATE}/recorded/owners.json`]: JSON.stringify(owners) });

  // The state names inodes, which no copy can keep. Nothing else in it is rewritten.
  const moved = (inode) => (firstNames.has(inode) ? inodeOf(host.stat(firstNames.get(inode))) : '0:0');
  const rewrite = (path, change) => host.has(path) && host.put({ [path]: change(host.read(path)) });
  const newEtc = new Tree(host.root).identity('/etc');
  for (const directory of [STATE, `${STATE}/transaction`]) {
    rewrite(`${directory}/record.json`, (text) => text.replace(`"${etc}"`, `"${newEtc}"`));
    rewrite(`${directory}/undo-steps`, (text) =>
      text.replace(/^((?:\S+ ){5})(\d+:\d+)/gm, (_, head, inode) => head + moved(inode)),
    );
  }
}
