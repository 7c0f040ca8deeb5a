import { posix } from 'node:path';
import { ABSENT, attributesOf } from '../disk/node.js';
import { parentsOf } from '../disk/resolve.js';
import type { Tree } from '../disk/tree.js';
import type { Claims } from '../plan/claims.js';
import { describeEntry, type Findings } from '../plan/findings.js';
import { newFile, type Planned } from '../plan/planned.js';
import type { Basis } from '../plan/release.js';
import type { Entry, KeyFile } from '../state/record.js';
import { privateTo } from './home-directory.js';
import { isInHome, type Homes } from './homes.js';
import { keyLines } from './key-block.js';
import { updateKeyFile, type WantedKey } from './key-file.js';
import { findKeyFile, strictModeFaults, type KeyPlace } from './key-path.js';
import { bytesOf, textOf } from './text.js';
import type { Account } from './users.js';

export type Resident = Account & { homePath?: string };

interface Target {
  place: KeyPlace;
  account: Account;
  wanted: WantedKey[];
}

/** Plans the SSH keys. What a user does in their home gives a warning and never a refusal. */
export class Keys {
  /** The files that the last config's keys are in, by where they are now. */
  readonly #earlier = new Map<string, KeyFile & { node: Planned; text: string; unrevoked: Entry[] }>();
  readonly #unreachable: KeyFile[] = [];

  constructor(
    private readonly tree: Tree,
    private readonly homes: Homes,
    private readonly findings: Findings,
    /** Whether a key rule will take the line out. */
    private readonly isBarred: (key: WantedKey) => boolean,
  ) {}

  /** Takes the last config's keys out of the pristine host, so that an empty `.ssh` can go with them. */
  release({ pristine, edited }: Basis, files: readonly KeyFile[]): void {
    for (const file of files) {
      const [first] = file.keys;
      if (!first) continue;
      const reached = this.findings.orSkip(first.entry, 'its earlier keys cannot be revoked', () => {
        const path = findKeyFile({ tree: this.tree, draft: pristine, homes: this.homes }, file, 'shared');
        const node = pristine.at(path);
        if (node.kind === 'absent') return;
        const text = textOf(pristine.read(path));
        const update = updateKeyFile(text, file, [], this.isBarred);
        const made = file.made && path === file.named;
        this.#earlier.set(path, { ...file, made, node, text, unrevoked: update.unrevoked });
        const goes = made && update.text === '';
        if (!goes && update.text === text) return;
        pristine.set(path, goes ? ABSENT : newFile(bytesOf(update.text), attributesOf(node)));
        edited.set(path, update);
      });
      if (!reached) this.#unreachable.push(file);
    }
  }

  /** Returns what to remember of the shared key files. */
  claim(claims: Claims, residents: readonly Resident[], fragment: string | undefined): KeyFile[] {
    const targets = new Map<string, Target>();
    for (const account of residents) {
      const entry: Entry = { ...account.entry, kind: 'sshkey' };
      this.findings.attempt(entry, () => {
        const found = this.#locate(claims, entry, account, fragment);
        if (!found) return;
        const { path, place } = found;
        const keys = account.user.sshAuthorizedKeys;
        if (fragment === undefined) {
          const wanted = keyLines(keys).map((line) => ({ entry, line }));
          targets.set(path, { place, account, wanted: [...(targets.get(path)?.wanted ?? []), ...wanted] });
          return;
        }
        const contents = Buffer.from(keys.map((key) => `${key}\n`).join(''));
        claims.put(path, newFile(contents, privateTo(account, 0o600)), { entry });
        this.#finish(claims, entry, account, place, path);
      });
    }
    for (const [path, { unrevoked }] of this.#earlier)
      if (!targets.has(path)) this.#warnUnrevoked(unrevoked, path);
    const files = [...targets].flatMap(([path, target]) => this.#share(claims, path, target));
    return [
      ...files,
      ...this.#unreachable.filter(({ named }) => !files.some((file) => file.named === named)),
    ];
  }

  #locate(
    claims: Claims,
    entry: Entry,
    account: Resident,
    fragment?: string,
  ): { path: string; place: KeyPlace } | undefined {
    const { draft, released, byPath } = claims;
    const { homePath: home, uid, user } = account;
    if (user.sshAuthorizedKeys.length === 0) {
      // An empty fragment revokes the keys that Hostkeel wrote. Those of the installer are not its to take.
      const wrote = [...released.managed.values()].some(
        (each) => each.entry?.kind === 'sshkey' && each.entry.name === entry.name,
      );
      if (!wrote || fragment === undefined || home === undefined || draft.at(home).kind !== 'directory')
        return undefined;
    }
    if (home === undefined || draft.at(home).kind !== 'directory') {
      throw new Error(
        'the user has no home directory to keep them in; set homeDir, or take out noCreateHome',
      );
    }
    const place = { home, uid, named: posix.join(home, fragment ?? '.ssh/authorized_keys') };
    const rivalAt = (path: string): string | undefined => {
      const rival = byPath.get(path)?.entry;
      return rival && `${describeEntry(rival)} also sets ${path}; keep only one of them`;
    };
    const conflict = rivalAt(place.named);
    if (conflict) throw new Error(conflict);

    let path = place.named;
    const reached = this.findings.orSkip(entry, 'the keys are not installed', () => {
      const use = fragment === undefined ? 'shared' : 'fragment';
      path = claims.locate(entry, findKeyFile({ tree: this.tree, draft, homes: this.homes }, place, use));
      const rival = rivalAt(path);
      if (rival) throw new Error(rival);
      for (const parent of parentsOf(path).filter((each) => isInHome(each, home))) {
        claims.parentAttributes.set(parent, privateTo(account, 0o700));
      }
    });
    return reached ? { path, place } : undefined;
  }

  #share(claims: Claims, path: string, { place, account, wanted }: Target): KeyFile[] {
    const { draft } = claims;
    const entry: Entry = { ...account.entry, kind: 'sshkey' };
    const files: KeyFile[] = [];
    this.findings.orSkip(entry, 'the keys are not installed', () => {
      const earlier = this.#earlier.get(path);
      const base = earlier?.node ?? draft.at(path);
      const text = earlier?.text ?? (base.kind === 'file' ? textOf(draft.read(path)) : '');
      const update = updateKeyFile(text, earlier, wanted, this.isBarred);
      const found = base.kind === 'file' ? attributesOf(base) : privateTo(account, 0o600);
      const attributes = found.uid === account.formerUid ? { ...found, uid: account.uid } : found;
      claims.makeParents(path);
      if (update.text !== text) claims.edit(path, newFile(bytesOf(update.text), attributes), update);
      else if (attributes !== found) claims.edit(path, { ...base, ...attributes }, { entries: [entry] });
      else if (earlier) claims.edit(path, base, { entries: [] });
      this.#warnUnrevoked(update.unrevoked, path);
      this.#finish(claims, entry, account, place, path);
      files.push({ ...place, ...update.memory, made: earlier?.made ?? base.kind === 'absent' });
    });
    return files;
  }

  #finish(claims: Claims, entry: Entry, { uid, formerUid }: Account, place: KeyPlace, path: string): void {
    const { draft, released } = claims;
    for (const parent of parentsOf(path).filter((each) => isInHome(each, place.home))) {
      const node = draft.at(parent);
      if (node.uid !== formerUid) continue;
      if (released.managed.get(parent)?.original) draft.set(parent, { ...node, uid });
      else claims.edit(parent, { ...node, uid }, { entries: [entry] });
    }
    for (const fault of strictModeFaults(draft, place, path)) {
      this.findings.warn(entry, `sshd may ignore the keys, as ${fault}; mend that on the host`);
    }
  }

  #warnUnrevoked(entries: readonly Entry[], path: string): void {
    for (const entry of entries) {
      this.findings.skip(
        entry,
        `a removed key is also on a line of ${path} that Hostkeel did not write, and still works; delete that line`,
      );
    }
  }
}
