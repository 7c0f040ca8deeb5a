import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { config, directory, EMPTY, file, link, RESTART, withFiles } from '../../test/configs.js';
import { crashingDisk, separateVar } from '../../test/faults.js';
import { quickDisk, STATE } from '../../test/scratch.js';
import { DEADLINE, GRACE, isInstalled, JOURNAL, Machine } from './test/machine.js';

const ODD = `/etc/it's "$(odd)" *\n`;
const HOST = { [ODD]: 'own', '/etc/way': { link: '/data' }, '/data/a': 'behind', '/srv': { mode: 0o755 } };
const OLD = config('old', { files: [file('/etc/kind/a', 'old')] });
const NEW = config('new', {
  files: [file(ODD, 'new', { user: { id: 9 } }), file('/etc/kind', 'new'), file('/etc/way/a', 'new')],
  directories: [directory('/etc/way', { overwrite: true }), directory('/srv', { mode: 0o700 })],
  links: [link('/etc/up', '..')],
});
const loosely = { exact: false, recorded: {} };

async function onOld() {
  const m = new Machine(HOST);
  await m.apply(OLD);
  return m;
}

// As with quickDisk, no test cuts the power.
const NO_SYNC = 'sync() { :; }';

/** Makes the guard die just before one of its writes. */
const dieAt = (write) =>
  [
    `${NO_SYNC}; left=${write}`,
    ...['ln', 'mv', 'rm', 'cp', 'mkdir', 'rmdir', 'chmod', 'chown'].map(
      (name) => `${name}() { [ $((left -= 1)) -ge 0 ] || kill -KILL $$; command ${name} "$@"; }`,
    ),
  ].join('\n');

describe('a guard that is killed at any write', () => {
  async function killEverywhere(arrange, verify) {
    let write = 0;
    for (let killed = true; killed; write++) {
      const m = await onOld();
      const expected = await arrange(m);
      killed = (await m.guardAfter(dieAt(write), 'check')).signal === 'SIGKILL';
      // Either may be the next to come along.
      if (write % 3 === 2 && m.has(`${JOURNAL}/outcome`)) await m.host.resume();
      else if (m.isOpen()) expect(await m.guardAfter(NO_SYNC, 'check')).toMatchObject({ status: 0 });
      await verify(m, expected);
    }
    return write;
  }

  it('ends wholly on the old config, with its reason and what others wrote', async () => {
    const writes = await killEverywhere(
      async (m) => {
        const old = m.snapshot(loosely);
        await m.open(NEW, RESTART);
        m.put({ '/etc/kind': 'edit' });
        m.pass(DEADLINE + GRACE);
        return old;
      },
      async (m, old) => {
        expect(m.snapshot(loosely)).toEqual(old);
        expect([m.isOpen(), m.rescued()]).toEqual([false, ['edit']]);
        expect(await m.last()).toMatchObject({
          unconfirmed: true,
          reason: expect.stringContaining('deadline'),
        });
      },
    );
    expect(writes).toBeGreaterThan(25);
  }, 120_000);

  it('ends wholly on the new config if the commit had won, with the way back intact', async () => {
    const pristine = new Machine(HOST).snapshot(loosely);
    await killEverywhere(
      async (m) => {
        await m.open(NEW);
        fs.linkSync(m.at(`${JOURNAL}/commit`), m.at(`${JOURNAL}/outcome`));
      },
      async (m) => {
        expect([m.read(ODD), (await m.host.state()).current.config]).toEqual(['new', 'new']);
        await m.apply(EMPTY);
        expect(m.snapshot(loosely)).toEqual(pristine);
      },
    );
  }, 120_000);
});

it('leaves the host wholly old at boot, wherever the apply was cut short', async () => {
  for (let writes = 0, written = false; !written; writes++) {
    const m = await onOld();
    const old = m.snapshot(loosely);
    m.disk = crashingDisk(writes).disk;
    await m.open(NEW).catch(() => undefined);
    m.disk = quickDisk;
    written = m.has(`${JOURNAL}/written`);
    if (written || !m.isOpen()) continue;
    m.reboot();
    expect(await m.guardAfter(NO_SYNC, 'boot')).toMatchObject({ status: 0 });
    expect(m.snapshot(loosely)).toEqual(old);
    expect((await m.last()).reason).toContain('interrupted while writing');
  }
}, 120_000);

describe.each([['dash'], ['busybox', 'sh'], ['bash', '--posix']].map((shell) => [shell]))(
  'under %j, the guard',
  (shell) => {
    const test = isInstalled(shell[0]) ? it : it.skip;
    const undo = async (m, prelude = '') =>
      expect(await m.guardAfter(prelude, 'undo', shell)).toMatchObject({ status: 0 });

    test('puts back the very same inodes', async () => {
      const m = await onOld();
      const old = m.snapshot({ recorded: {} });
      await m.open(NEW, RESTART);
      await undo(m);
      expect(m.snapshot({ recorded: {} })).toEqual(old);
    });

    test('counts to the deadline', async () => {
      const m = await onOld();
      await m.open(NEW, RESTART);
      for (const [seconds, open] of [
        [DEADLINE, true],
        [GRACE, false],
      ]) {
        m.pass(seconds);
        expect([(await m.guardAfter('', 'check', shell)).status, m.isOpen()]).toEqual([0, open]);
      }
    });

    test('copies them from another file system', async () => {
      const m = new Machine({ ...HOST, [ODD]: { text: 'own', mode: 0o4750 } });
      const old = m.snapshot(loosely);
      m.disk = separateVar;
      await m.open(NEW);
      await undo(m, 'ln() { [ "$1" != -nT ] && command ln "$@"; }');
      expect(m.snapshot(loosely)).toEqual(old);
    });

    test('loses nothing that others wrote while the transaction was open', async () => {
      const m = new Machine({
        '/etc/a': 'own',
        '/etc/b': 'own',
        '/opt/gone/a': 'own',
        '/opt/led/a': 'original',
      });
      const files = ['/etc/a', '/opt/gone/a', '/opt/led/a', '/opt/led/b'].map((path) => file(path, 'new'));
      await m.open(
        config('c', { files, directories: [directory('/etc/b', { overwrite: true }), directory('/etc/c')] }),
      );
      m.remove('/opt');
      m.put({
        '/etc/a': 'edit',
        '/etc/b/\n': 'in b',
        '/etc/c/data': 'in c',
        '/opt/led': { link: '../data' },
      });
      m.put({ '/data/a': 'behind', '/data/b': 'new', '/etc/.hostkeel-new/x': 'in the way' });
      await undo(m);
      const aside = m.list('/etc').find((name) => name.startsWith('.hostkeel-aside-1-'));
      const paths = [
        '/etc/a',
        '/etc/b',
        `/etc/${aside}/\n`,
        '/etc/c/data',
        '/opt/gone/a',
        '/data/a',
        '/data/b',
      ];
      expect(paths.map(m.read)).toEqual(['own', 'own', 'in b', 'in c', 'own', 'behind', 'new']);
      expect(m.rescued()).toEqual(['edit', 'original']);
    });

    test('takes only its own entries out of a shared file that others have changed', async () => {
      const m = new Machine({ '/etc/shared': 'own\n' });
      await m.open(withFiles(file('/etc/shared', 'own\nours\n')));
      m.put({
        [`${JOURNAL}/before/0.edits`]: 'erase ours\n',
        '/etc/shared': { text: 'own\nours\ntheirs\n', mode: 0o640 },
      });
      await undo(m);
      expect([m.read('/etc/shared'), m.mode('/etc/shared')]).toEqual(['own\ntheirs\n', 0o640]);
      expect(m.rescued()).toEqual(['own\nours\ntheirs\n']);
    });
  },
);

it('keeps the transaction open while a path is refused or not mounted, and undoes the rest', async () => {
  const m = new Machine({ '/etc/a': 'own', '/opt/a': 'own' });
  await m.open(withFiles(file('/etc/a', 'new'), file('/etc/b', 'new'), file('/opt/a', 'new')));
  const terms = m.read(`${JOURNAL}/terms`);
  m.put({ [`${JOURNAL}/terms`]: `${terms}mount /opt\n` });
  const refused = await m.guardAfter('mv() { [ "${4:-}" != ./a ] && command mv "$@"; }', 'undo');
  expect(refused).toMatchObject({
    status: 1,
    output: expect.stringContaining('cannot put back /opt/a /etc/a'),
  });
  expect([m.has('/etc/b'), m.read('/opt/a'), m.calls().at(-1)]).toEqual([
    false,
    'new',
    'systemctl start -- /opt',
  ]);
  m.put({ [`${JOURNAL}/terms`]: terms });
  m.tick();
  expect([m.isOpen(), m.read('/etc/a'), m.read('/opt/a')]).toEqual([false, 'own', 'own']);
});

it("runs the host's programs with the usual umask", async () => {
  const m = new Machine({ '/etc/a': 'own' });
  await m.open(withFiles(file('/etc/a', 'new')), RESTART);
  fs.writeFileSync(`${m.programDirectory}/systemctl`, '#!/bin/sh\numask >"$0.umask"\n');
  m.guard('undo');
  expect(fs.readFileSync(`${m.programDirectory}/systemctl.umask`, 'utf8')).toBe('0022\n');
});

(isInstalled('shellcheck') ? it : it.skip)('passes ShellCheck', async () => {
  const m = await onOld();
  const { status, stdout } = spawnSync('shellcheck', [m.at(`${STATE}/guard`)], { encoding: 'utf8' });
  expect([stdout, status]).toEqual(['', 0]);
});
