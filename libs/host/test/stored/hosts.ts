import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { GrubMachine } from '../boot-host.js';
import * as c from '../configs.js';
import { KernelHost, sysctls } from '../kernel-host.js';
import { STATE } from '../scratch.js';

// The archives were made of these hosts and configs, so a later format adds its own and changes none.

const INSTALLED = '/var/lib/packages';
const VERSION = { version: '1', held: false, automatic: false };

class FullHost extends GrubMachine {
  constructor() {
    super({
      ...c.ACCOUNTS,
      [INSTALLED]: {},
      '/etc/replaced': { text: 'own\n', mode: 0o640 },
      '/etc/replaced-twin': { hard: '/etc/replaced' },
      '/etc/unwanted': 'own\n',
      '/etc/app.conf': '# app\nPort 22\nLevel 1',
      '/etc/way': { link: 'replaced' },
      '/srv': { mode: 0o755 },
      '/root': { mode: 0o700 },
      '/usr/lib/systemd/system/vendor.service': c.service(),
    });
    // The programs that shield managed files from packages are given the host's paths, and must stay in the root.
    const rooted = (pattern) =>
      `for each; do shift; case $each in ${pattern}) each=${this.root}$each ;; esac; set -- "$@" "$each"; done`;
    const shell = readFileSync(join(this.programDirectory, 'sh'), 'utf8');
    const shield = `if [ "$3" = hostkeel-shield ]; then ${rooted('/*')}; PATH=/usr/bin:/bin exec /bin/sh "$@"; fi`;
    this.install('sh', `#!/bin/sh\n${shield}\n${shell}`);
    this.install('rm', `#!/bin/sh\n${rooted(`${STATE}/*`)}\nexec /bin/rm "$@"\n`);
    const directory = this.at(INSTALLED);
    this.install(
      'pkg',
      `#!/bin/sh\numask 022\ncd ${directory} || exit\nfor p; do case $p in +*) : >"\${p#?}" ;; *) rm -f "\${p#?}" ;; esac; done\n`,
    );
    const packages = {
      installed: async () => new Map(this.list(INSTALLED).map((name) => [name, VERSION])),
      packagesOf: async ({ extension }) => extension && [extension],
      ships: async () => false,
      resolve: async ({ wanted }) => {
        const [has, wants] = [
          this.list(INSTALLED),
          wanted.filter(({ absent }) => !absent).map(({ name }) => name),
        ];
        const added = wants.filter((name) => !has.includes(name));
        const removed = has.filter((name) => !wants.includes(name));
        const command = (plus, minus) => [
          ['pkg', ...plus.map((name) => `+${name}`), ...minus.map((name) => `-${name}`)],
        ];
        return {
          moves: [
            ...added.map((name) => ({ name, to: VERSION })),
            ...removed.map((name) => ({ name, from: VERSION })),
          ],
          apply: command(added, removed),
          undo: command(removed, added),
        };
      },
    };
    this.backEnds.push({ name: 'stand-in', packages });
  }

  static config = (n) =>
    c.config(`config-${n}`, {
      files: [
        c.file('/etc/replaced', `${n}\n`),
        c.file(`/etc/made/file-${n}`, `${n}\n`, { mode: 0o600, user: { name: 'app' } }),
      ],
      directories: [c.directory('/srv', { mode: 0o750 }), c.directory(`/opt/empty-${n}`)],
      links: [c.link('/etc/way', `made/file-${n}`, { overwrite: true })],
      units: [
        c.unit('app.service', {
          contents: c.service(),
          enabled: true,
          dropins: [c.dropin('a.conf', `# ${n}\n`)],
        }),
        c.unit('vendor.service', { mask: true }),
      ],
      users: [
        c.keyed('root', c.key(`key-${n}`)),
        c.user('app', { passwordHash: `$6$hash${n}` }),
        c.user('robot', { uid: 2000, noCreateHome: true, groups: ['users'] }),
      ],
      groups: [c.group(`team${n}`, { gid: 3000 + n })],
      kernelArguments: [`stored=${n}`],
      extensions: [`tool${n}`],
      extras: {
        absent: [{ path: '/etc/unwanted' }],
        edits: [
          { path: '/etc/app.conf', name: 'port', line: `Port ${n}`, replaces: 'Port ' },
          { path: '/etc/app.conf', name: 'tuning', block: `level ${n}\n` },
        ],
      },
    });

  static actions = c.REBOOT;

  /** Brings the stand-in machine, which is outside the root, in line with an unpacked tree. */
  settle = () => this.set({ 'proc/cmdline': this.cmdline() });
}

class SysctlHost extends KernelHost {
  static config = (n) =>
    c.config(`config-${n}`, { extras: { sysctls: sysctls({ 'vm.swappiness': String(n) }) } });
  static actions = [];
  settle = () => undefined;
}

export const HOSTS = { full: FullHost, sysctls: SysctlHost };

/** Boots the host for as long as the change asks for it. */
export async function follow(host, progress) {
  while (progress?.stage === 'rebooting') {
    host.boot();
    progress = await host.host.resume();
  }
  return progress;
}

export async function commit(host, desired, id) {
  const progress = await follow(host, await host.open(desired, host.constructor.actions, { id }));
  expect(progress).toEqual({ stage: 'applied' });
  expect(await host.host.commit()).toMatchObject({ outcome: { result: 'committed' } });
}
