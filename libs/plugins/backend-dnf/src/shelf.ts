import { unlessInterrupted } from '@hostkeel/host-model';
import { type HostPrograms, type PackageRequest, PULL_TIMEOUT_MS } from '@hostkeel/plugin-api';
import { call } from './dnf.js';
import { idOf, type Rpm } from './rpm.js';

export const fileOf = (rpm: Rpm): string => `${idOf(rpm)}.rpm`;

const REPOSITORIES = '/etc/yum.repos.d';

/** A directory of package files, each of which has passed its repository's check of signatures. */
export class Shelf {
  #files = new Set<string>();

  private constructor(
    private readonly host: HostPrograms,
    readonly directory: string,
  ) {}

  static async open(host: HostPrograms, directory: string): Promise<Shelf> {
    const shelf = new Shelf(host, directory);
    await shelf.#look();
    return shelf;
  }

  has(rpm: Rpm): boolean {
    return this.#files.has(fileOf(rpm));
  }

  pathOf(rpm: Rpm): string {
    return `${this.directory}/${fileOf(rpm)}`;
  }

  /** The path of a version's file, whatever its architecture. */
  find(name: string, version: string): string | undefined {
    const builds = [...this.#files].map((file) => ({ name, version, arch: file.split('.').at(-2) ?? '' }));
    const found = builds.find((each) => this.has(each));
    return found && this.pathOf(found);
  }

  /** Keeps the files of what this dnf command would install. */
  async fetch(args: readonly string[]): Promise<void> {
    await this.host.run(call('fetch', this.directory, ...args), { timeoutMs: PULL_TIMEOUT_MS });
    await this.#look();
  }

  /** The options with which dnf sees the repositories that the same change brings. */
  async withPending({ pending = [], phase }: PackageRequest): Promise<string[]> {
    const isRepository = ({ path }: { path: string }): boolean =>
      path.startsWith(`${REPOSITORIES}/`) && path.endsWith('.repo');
    const repositories = pending.filter(isRepository);
    if (phase === 'compare' || repositories.length === 0) return [];
    // The paths of keys become part of a sed command.
    const keys = pending.filter(
      (each) => each.copy !== undefined && !isRepository(each) && /^[\w./-]+$/.test(each.path + each.copy),
    );
    const pairs = [...repositories, ...keys].flatMap(({ path, copy = '/dev/null' }) => [path, copy]);
    const place = `${this.directory}/repositories`;
    await this.host.run(call('repositories', REPOSITORIES, place, ...pairs));
    return [`--setopt=reposdir=${place}`];
  }

  async #look(): Promise<void> {
    this.#files = new Set(
      (await this.host.run(['ls', '--', this.directory]).catch(unlessInterrupted(() => ''))).split('\n'),
    );
  }
}
