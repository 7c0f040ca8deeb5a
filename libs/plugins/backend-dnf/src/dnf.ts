import { unlessInterrupted } from '@hostkeel/host-model';
import { type HostPrograms, PULL_TIMEOUT_MS } from '@hostkeel/plugin-api';
import script from './dnf.sh' with { type: 'text' };
import { readTable, type Row } from './table.js';

type Verb = 'ask' | 'fetch' | 'move' | 'mark' | 'upgrade' | 'boot' | 'repositories';

/** The argument list for one of dnf.sh's functions. */
export function call(verb: Verb, ...args: string[]): string[] {
  return ['sh', '-c', script, 'sh', verb, ...args];
}

export function succeeds(host: HostPrograms, args: readonly string[]): Promise<boolean> {
  return host.run(args).then(
    () => true,
    unlessInterrupted(() => false),
  );
}

/** The host's dnf. */
export class Dnf {
  private constructor(
    readonly host: HostPrograms,
    readonly major: 4 | 5,
  ) {}

  /** Undefined where dnf is missing, or cannot write to /usr, or is only a guest of another package manager. */
  static async on(host: HostPrograms): Promise<Dnf | undefined> {
    if (!host.has('dnf') || !host.has('rpm')) return undefined;
    if (await succeeds(host, ['test', '-e', '/run/ostree-booted'])) return undefined;
    if (!(await succeeds(host, ['rpm', '-q', '--quiet', 'rpm']))) return undefined;
    const isFive = host.has('dnf5') && (await host.run(['dnf', '--version'])).startsWith('dnf5');
    return new Dnf(host, isFive ? 5 : 4);
  }

  async ask(args: readonly string[]): Promise<{ passed: boolean; said: string }> {
    const output = await this.host.run(call('ask', ...args), { timeoutMs: PULL_TIMEOUT_MS });
    return { passed: output.startsWith('passed'), said: output.slice(output.indexOf('\n') + 1) };
  }

  /** What a command would do. */
  async foresee(args: readonly string[]): Promise<Row[]> {
    const { passed, said } = await this.ask(['--assumeno', ...args]);
    if (!passed && !/^Operation aborted/m.test(said)) throw new Error(complaint(said));
    const rows = readTable(said);
    if (!passed && rows.length === 0) throw new Error(`cannot read what dnf would do: ${complaint(said)}`);
    return rows;
  }

  async query(format: string, args: readonly string[]): Promise<string[]> {
    const output = await this.host.run(['dnf', '-q', 'repoquery', '--qf', `${format}\n`, ...args]);
    return output.split('\n').filter(Boolean);
  }

  mark(automatic: boolean, names: readonly string[]): string[][] {
    const [user, dependency] = this.major === 5 ? ['user', 'dependency'] : ['install', 'remove'];
    return names.length > 0 ? [call('mark', automatic ? dependency : user, ...names)] : [];
  }
}

/** dnf's last words, without its progress and its hints at options that a config cannot give. */
export function complaint(said: string): string {
  const noise = /^(Last metadata|Updating|Repositories loaded|\(try to add|You can try|--)|B\/s/;
  const lines = said.split('\n').map((line) => line.trim());
  return lines
    .filter((line) => line !== '' && !noise.test(line))
    .slice(-8)
    .join(' ');
}
