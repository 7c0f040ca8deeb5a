import { posix } from 'node:path';
import type { DesiredHost, KeyRule } from '@hostkeel/host-model';
import { causeOf } from '../disk/errors.js';
import { attributesOf } from '../disk/node.js';
import type { Tree } from '../disk/tree.js';
import type { Claims } from '../plan/claims.js';
import type { Draft } from '../plan/draft.js';
import { describeEntry, type Findings, InTheWay } from '../plan/findings.js';
import { newFile } from '../plan/planned.js';
import type { Basis } from '../plan/release.js';
import type { AccountsRecord, BarredKeys, Entry } from '../state/record.js';
import { readTable, unterminated } from './files.js';
import type { Homes } from './homes.js';
import { barEditsBack, barredBy, isKeyLine, ruleEntry, withBarredLines } from './key-bars.js';
import { findKeyFile, type KeyPlace } from './key-path.js';
import type { Resident } from './keys.js';
import { FIELD, numberIn } from './table.js';
import { bytesOf, joinLines, linesOf, textOf } from './text.js';

/** Where CoreOS keeps more keys, a file for each source. */
export const FRAGMENTS = '.ssh/authorized_keys.d';
const KEY_FILES = ['.ssh/authorized_keys', '.ssh/authorized_keys2'];

interface Target {
  place: KeyPlace;
  entry: Entry;
  tests: ((line: string) => boolean)[];
}

/**
 * Plans absent and exclusive keys, around `Keys`: what the last rules took out returns before it starts, and
 * what the next ones bar goes when it has finished.
 */
export class KeyRules {
  /** The files that lines have returned to, by where they are now. */
  readonly #earlier = new Map<string, BarredKeys>();
  readonly #unreachable: BarredKeys[] = [];

  constructor(
    private readonly tree: Tree,
    private readonly homes: Homes,
    private readonly desired: DesiredHost,
    private readonly findings: Findings,
  ) {}

  release({ pristine, edited }: Basis, files: readonly BarredKeys[] = []): void {
    for (const file of files) {
      try {
        const path = this.#find(pristine, file);
        const node = pristine.at(path);
        if (node.kind === 'absent') {
          if (this.desired.extras?.keys?.some(({ user }) => user === file.entry.name))
            this.#unreachable.push(file);
          else this.findings.warn(file.entry, `${path} has been deleted, so its keys do not come back`);
          continue;
        }
        const text = withBarredLines(textOf(pristine.read(path)), file);
        this.#earlier.set(path, file);
        pristine.set(path, newFile(bytesOf(text), attributesOf(node)));
        edited.set(path, { entries: [] });
      } catch (error) {
        this.#unreachable.push(file);
        this.findings.skip(file.entry, `${file.named} cannot be reached: ${causeOf(error)}`);
      }
    }
  }

  /** Returns what to remember. */
  claim(claims: Claims, residents: readonly Resident[]): AccountsRecord['keyRules'] {
    const rules = this.desired.extras?.keys ?? [];
    const targets = new Map<string, Target>();
    for (const rule of rules)
      this.#orSkip(ruleEntry(rule), () => this.#aim(claims, rule, residents, targets));
    for (const [path, { entry, named, home, uid }] of this.#earlier)
      if (!targets.has(path)) targets.set(path, { place: { named, home, uid }, entry, tests: [] });

    const files = [...this.#unreachable];
    for (const [path, target] of targets)
      this.findings.attempt(target.entry, () => files.push(...this.#bar(claims, path, target)));
    return rules.length + files.length > 0 ? { users: rules.map(({ user }) => user), files } : undefined;
  }

  /** Adds the rule to the targets of every key file of its user. */
  #aim(claims: Claims, rule: KeyRule, residents: readonly Resident[], targets: Map<string, Target>): void {
    const { draft } = claims;
    const entry = ruleEntry(rule);
    const account = ['/etc/passwd', '/usr/lib/passwd']
      .map((path) => readTable(draft, path)?.find(rule.user))
      .find(Boolean);
    const named = account?.fields[FIELD.home];
    if (!account || !named?.startsWith('/')) {
      this.findings.warn(
        entry,
        "this host's /etc/passwd has no such user with a home, so no key is removed; check the name",
      );
      return;
    }
    const [home, uid] = [claims.follow(named), numberIn(account, FIELD.id)];
    // Accounts that share a home share its files.
    const granted = residents.flatMap(({ homePath, user }) =>
      homePath === home ? user.sshAuthorizedKeys : [],
    );
    let kept = 0;
    const aimAt = (name: string): void => {
      const place = { home, uid, named: posix.join(home, name) };
      const path = claims.locate(entry, this.#find(draft, place));
      if (draft.at(path).kind !== 'file') return;
      const barred = barredBy(rule, [...granted, ...this.#declaredAt(claims, path)]);
      kept += linesOf(textOf(draft.read(path))).filter((line) => isKeyLine(line) && !barred(line)).length;
      targets.set(path, { place, entry, tests: [...(targets.get(path)?.tests ?? []), barred] });
    };
    for (const name of KEY_FILES) this.#orSkip(entry, () => aimAt(name));
    const fragments = claims.follow(posix.join(home, FRAGMENTS));
    for (const name of draft.list(fragments)) {
      if (name.startsWith('.') || this.tree.glance(posix.join(fragments, name)).kind === 'directory')
        continue;
      this.#orSkip(entry, () => aimAt(posix.join(FRAGMENTS, name)));
    }
    if (rule.exclusive && kept === 0) {
      this.findings.warn(
        entry,
        'only the keys of the config may stay, and it has none, so nobody can log in by key as this user',
      );
    }
  }

  #bar(claims: Claims, path: string, { place, entry, tests }: Target): BarredKeys[] {
    const { draft, released } = claims;
    const node = draft.at(path);
    if (node.kind !== 'file') return [];
    const barred = (line: string): boolean => tests.some((test) => test(line));
    const text = textOf(draft.read(path));
    const all = linesOf(text);
    const lines = all.flatMap((line, position) => (barred(line) ? [{ line, position }] : []));
    const { entry: rival, anyContents } = claims.byPath.get(path) ?? {};
    if (rival && !anyContents && lines.length > 0) {
      throw new Error(
        `${describeEntry(rival)} puts a key into ${path} that may not be there; remove the key or the rule`,
      );
    }
    if (rival && lines.length > 0)
      throw new InTheWay(`${describeEntry(rival)} also sets ${path}; keep only one of them`);
    // Under an entry that has taken the file, the lines that returned are part of its original.
    if (rival && this.#earlier.has(path)) released.edited.get(path)?.entries.push(entry);
    if (rival ?? (lines.length === 0 && !this.#earlier.has(path))) return [];

    const after = all.filter((line) => !barred(line));
    const onDisk = draft.onDisk(path);
    const before = onDisk.kind === 'file' ? linesOf(textOf(draft.readOnDisk(path))) : undefined;
    const { entries = [], foreign } = released.edited.get(path) ?? {};
    if (before && joinLines(before) === joinLines(after)) {
      claims.edit(path, { ...onDisk, ...attributesOf(node) }, { entries });
    } else {
      const contents = bytesOf(lines.length > 0 ? joinLines(after) : text);
      const undo = barEditsBack(after, before ?? [], barred);
      claims.edit(path, newFile(contents, attributesOf(node)), {
        entries: [...entries, entry],
        undo,
        foreign,
      });
    }
    return lines.length > 0 ? [{ ...place, entry, lines, unterminated: unterminated(text) }] : [];
  }

  /** What a file entry writes there is among the config's keys. */
  #declaredAt({ byPath }: Claims, path: string): string[] {
    const file = this.desired.files.find((each) => each.path === byPath.get(path)?.entry?.name);
    return [file?.contents ?? [], file?.append ?? []].flat().map(String);
  }

  #find(draft: Draft, place: KeyPlace): string {
    return findKeyFile({ tree: this.tree, draft, homes: this.homes }, place, 'shared');
  }

  /** What a user does in their home must not hold up an update. It shows as drift. */
  #orSkip(entry: Entry, attempt: () => void): void {
    this.findings.orSkip(entry, 'keys that are to go may still work', attempt);
  }
}
