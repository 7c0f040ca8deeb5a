import { Interrupted } from '@hostkeel/host-model';
import { config, EMPTY, file, REBOOT, RESTART } from '../../test/configs.js';
import { Scratch, STATE } from '../../test/scratch.js';
import { DEADLINE, GRACE, Machine } from '../guard/test/machine.js';
import { openHost } from '../index.js';
import { packagesToLeave } from './resolve.js';

const patched = (id, parts = {}, extras = {}) =>
  config(`patched-${id}`, {
    extras: { upgrades: [{ name: 'monthly', id, scope: 'all' }], ...extras },
    ...parts,
  });

/** A host with a package manager that always has something new, unless told otherwise. */
class Patchable extends Machine {
  packages = [{ name: 'libc', from: '1', to: '2' }];
  asks = false;
  abilities = {};
  requests = [];
  onResolve = () => undefined;
  onUpgrade = () => undefined;
  onRestart = () => undefined;
  onLaunch = (args) => {
    if (args.endsWith('hostkeel-upgrade.service')) return { stdout: 'ActiveState=inactive' };
    if (args.includes('restart')) return this.onRestart();
    return args.endsWith('pm upgrade') ? this.onUpgrade() : undefined;
  };

  get host() {
    const upgrades = {
      resolve: async (request) => {
        this.requests.push(request);
        this.onResolve();
        return { packages: this.packages, apply: [['pm', 'upgrade']], repair: [['pm', 'repair']] };
      },
      wantsReboot: async () => this.asks,
    };
    return openHost({
      root: this.root,
      system: this.system,
      disk: this.disk,
      backEnds: [{ name: 'pm', upgrades, ...this.abilities }],
    });
  }

  count = (ending) => this.launched.filter((args) => args.endsWith(ending)).length;
}

describe('an upgrade', () => {
  it('runs once for an id, whatever comes after', async () => {
    const m = new Patchable();
    const first = await m.apply(patched('a'));
    expect(first).toMatchObject({ changes: [{ kind: 'upgrade', name: 'monthly' }], upgraded: m.packages });
    expect(m.requests.map(({ download }) => download)).toEqual([true]);
    await m.apply(patched('b'));
    for (const again of [patched('b'), patched('a'), EMPTY, patched('b')])
      expect((await m.apply(again)).changes).toEqual([]);
    expect([m.count('pm upgrade'), m.count('reboot'), m.has(`${STATE}/upgrade`)]).toEqual([2, 0, false]);
  });

  it('only notes the id where there is nothing to upgrade', async () => {
    const m = new Patchable();
    const { packages } = m;
    Object.assign(m, { packages: [], asks: true });
    expect((await m.apply(patched('a'))).changes).toEqual([]);
    m.packages = packages;
    await m.apply(EMPTY);
    expect([await m.changes(patched('a')), m.count('pm upgrade'), m.count('reboot')]).toEqual([[], 0, 0]);
  });

  it('is not repeated after a rollback of the rest, but gets the reboot that it is owed', async () => {
    const m = new Patchable();
    m.asks = true;
    const desired = patched('a', { files: [file('/etc/a', 'new')] });
    m.onRestart = () => ({ status: 1 });
    expect(await m.open(desired, RESTART)).toMatchObject({ outcome: { result: 'rolled-back' } });
    expect(await m.open(desired)).toEqual({ stage: 'rebooting' });
    m.reboot();
    await m.host.rollBack('withdrawn');
    expect(await m.changes(patched('a'))).toEqual([]);
    expect([m.count('pm upgrade'), m.count('reboot')]).toEqual([1, 1]);
  });

  it.each([[[]], [REBOOT]])('reboots once where the host asks, with the actions %j', async (actions) => {
    const m = new Patchable();
    m.asks = true;
    expect(await m.open(patched('a'), actions)).toEqual({ stage: 'rebooting' });
    expect(await m.host.resume()).toEqual({ stage: 'rebooting' });
    m.reboot();
    expect(await m.host.resume()).toEqual({ stage: 'applied' });
    expect([m.count('pm upgrade'), m.count('reboot')]).toEqual([1, 1]);
  });

  it('is finished after a loss of power, and still gets its reboot', async () => {
    const m = new Patchable();
    m.asks = true;
    m.onUpgrade = () => Promise.reject(new Interrupted('gone'));
    await expect(m.open(patched('a'), [], { unattended: true })).rejects.toThrow();
    m.reboot();
    m.onUpgrade = () => undefined;
    expect(await m.host.resume()).toEqual({ stage: 'rebooting' });
    m.tick(5);
    expect(m.isOpen()).toBe(true);
    m.reboot();
    m.tick(5);
    expect(await m.last()).toMatchObject({ result: 'committed' });
  });

  it('fails with the cause, repairs the package manager, and can be tried again', async () => {
    const m = new Patchable();
    m.onUpgrade = () => (m.put({ [`${STATE}/upgrade.log`]: 'Unpacking\nE: no space\n' }), { status: 100 });
    const { outcome } = await m.open(patched('a'));
    expect(outcome.reason).toMatch(/^cannot upgrade the packages: status 100: .*E: no space/);
    expect(m.count('pm repair')).toBe(1);
    m.onUpgrade = () => undefined;
    await m.apply(patched('a'));
    expect(m.count('pm upgrade')).toBe(2);
  });

  it("stops the guard's clock for as long as it runs, and no longer", async () => {
    const m = new Patchable();
    m.onUpgrade = () => {
      m.tick(5);
      m.tick(10 * DEADLINE);
      expect(m.guard('undo')).toMatchObject({ status: 1, output: expect.stringContaining('being upgraded') });
      throw new Interrupted('the agent is gone');
    };
    await expect(m.open(patched('a'))).rejects.toThrow('the agent is gone');
    m.set({ show: 'ActiveState=inactive' });
    m.tick(5);
    m.tick(DEADLINE);
    expect(m.isOpen()).toBe(true);
    m.tick(GRACE);
    expect(await m.last()).toMatchObject({ result: 'rolled-back' });
  });

  it('leaves alone what a config decides, and the kubelet', () => {
    const packages = [{ name: 'pinned', version: '1' }, { name: 'held', hold: true }, { name: 'free' }];
    const leave = packagesToLeave(patched('a', {}, { packages }));
    expect(leave).toEqual(expect.arrayContaining(['pinned', 'held', 'kubelet']));
    expect(leave).not.toContain('free');
  });

  it('is refused if it cannot be downloaded, unless it already was', async () => {
    const m = new Patchable();
    await m.host.prepare(patched('a'));
    m.onResolve = () => {
      throw new Error('the mirror is down');
    };
    expect(await m.problems(patched('b'))).toEqual(['upgrade monthly: the mirror is down']);
    expect((await m.apply(patched('a'))).warnings).toEqual([expect.stringContaining('downloaded earlier')]);
  });

  it('is refused where nothing can run it', async () => {
    const bare = new Machine();
    expect(await bare.problems(patched('a'))).toEqual([expect.stringContaining('no package manager that')]);
    expect(await new Scratch().problems(patched('a'))).toEqual([expect.stringContaining('not a running')]);
  });
});

it('leaves an extension whose version is given', () => {
  const left = packagesToLeave(patched('a', { extensions: ['pinned=1.2', 'free'] }));
  expect([left.includes('pinned'), left.includes('free')]).toEqual([true, false]);
});

it('is refused beside a package that gets another version, but on a new node', async () => {
  const state = (version) => ({ version, held: false, automatic: true });
  const packages = {
    installed: async () => new Map([['libc', state('1')]]),
    packagesOf: ({ extension }) => [extension],
    resolve: async () => ({
      moves: [
        { name: 'app', to: state('1') },
        { name: 'libc', from: state('1'), to: state('2') },
      ],
      apply: [['pm', 'install']],
      undo: [['pm', 'undo']],
    }),
  };
  const m = new Patchable();
  m.abilities = { packages };
  const both = patched('a', { extensions: ['app'] });
  expect(await m.changes(both)).toEqual(['added extension app', 'added upgrade monthly']);
  await m.apply(EMPTY);
  await expect(m.changes(both)).rejects.toThrow('gives libc another version');
});
