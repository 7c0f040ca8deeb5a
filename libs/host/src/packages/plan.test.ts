import { Interrupted } from '@hostkeel/host-model';
import { config, file } from '../../test/configs.js';
import { Scratch, STATE } from '../../test/scratch.js';
import { openHost, surveyKernel } from '../index.js';
import { afterMoves, requestFor, stillOurs } from './ledger.js';

const at = (version, more = {}) => ({ version, held: false, automatic: false, ...more });

/** Its back end installs what `offered` has, and its commands are only recorded. */
class PackageHost extends Scratch {
  installed = new Map();
  offered = ['a', 'b'];
  shipping = [];
  calls = [];
  system = { ...this.system, programs: { has: () => true, run: async () => '' } };
  packages = {
    installed: async () => this.calls.push('installed') && this.installed,
    packagesOf: async ({ extension }) => extension && [extension],
    ships: async (path) => this.shipping.includes(path),
    resolve: async ({ wanted, phase }) => {
      this.calls.push(phase);
      const names = wanted.map(({ name }) => name).filter((name) => !this.installed.has(name));
      if (names.some((name) => !this.offered.includes(name))) throw new Error('no such package');
      return {
        moves: names.map((name) => ({ name, to: at('1') })),
        apply: [['install']],
        undo: [['remove']],
      };
    },
  };

  get options() {
    return {
      root: this.root,
      system: this.system,
      disk: this.disk,
      backEnds: [{ name: 'test', packages: this.packages }],
    };
  }

  get host() {
    return openHost(this.options);
  }
}

describe('the planner', () => {
  it('does not refuse a package because its download was told to stop', async () => {
    const s = new PackageHost();
    s.packages.resolve = () => Promise.reject(new Interrupted('told to stop'));
    await expect(s.host.prepare(config('c', { extensions: ['a'] }))).rejects.toThrow(Interrupted);
  });

  it('does not refuse it either if the back end says in its own words that it was told to stop', async () => {
    const s = new PackageHost();
    const error = new Error('cannot fetch', { cause: new Error('no files', { cause: new Interrupted() }) });
    s.packages.resolve = () => Promise.reject(error);
    await expect(s.host.prepare(config('c', { extensions: ['a'] }))).rejects.toBe(error);
  });

  it('repeats a removal that was told to stop in an undo', async () => {
    const s = new PackageHost();
    await s.begin(config('c', { extensions: ['a'] }));
    const { run } = s.system;
    s.system.run = () => Promise.reject(new Interrupted('told to stop'));
    await expect(s.host.rollBack('bad')).rejects.toThrow('told to stop');
    s.system.run = run;
    expect(await s.host.resume()).toMatchObject({ outcome: { reason: 'bad' } });
    expect(s.actions()).toContain('remove a');
  });

  it('asks nothing for a config with no packages, and resolves nothing for one that is met', async () => {
    const s = new PackageHost();
    await s.apply(config('c', { files: [file('/etc/a', 'a')] }));
    expect(s.calls).toEqual([]);
    s.installed.set('a', at('1'));
    expect(await s.changes(config('c', { files: [file('/etc/a', 'a')], extensions: ['a'] }))).toEqual([]);
    expect(s.calls).toEqual(['installed']);
  });

  it.each([
    [{ extensions: ['--purge'] }, 'cannot name a package'],
    [{ extensions: ['systemd-'] }, 'cannot name a package'],
    [{ extras: { packages: [{ name: 'a', version: '1*' }] } }, 'is no version'],
    [{ extras: { packages: [{ name: 'a', absent: true, hold: true }] } }, 'cannot be held'],
    [{ extensions: ['z'] }, 'spec.extensions: no such package'],
    [{ kernelType: 'realtime' }, 'has no package for it'],
  ])('refuses %j', async (parts, problem) => {
    const s = new PackageHost();
    expect(await s.problems(config('c', parts))).toEqual([expect.stringContaining(problem)]);
    expect(s.has(`${STATE}/downloads`)).toBe(false);
  });

  it('sees a removed package as drift, which holds up no other change', async () => {
    const s = new PackageHost();
    await s.apply(config('c', { extensions: ['a'] }));
    expect((await surveyKernel(s.options)).drift).toEqual([
      { path: 'package a', problem: 'is not installed' },
    ]);
    s.offered = ['b'];
    expect(await s.host.prepare(config('d', { extensions: ['a', 'b'] }))).toMatchObject({
      changes: [{ kind: 'extension', name: 'b', change: 'added' }],
      warnings: [expect.stringContaining('package a: it cannot be put right')],
    });
  });

  it('lets a config be withdrawn from a host that has lost its back end', async () => {
    const s = new PackageHost();
    await s.apply(config('c', { extensions: ['a'] }));
    s.installed = undefined;
    expect((await s.apply(config('empty'))).warnings).toEqual([expect.stringContaining('stay as they are')]);
  });
});

describe('what goes back', () => {
  const ours = afterMoves(
    [],
    [
      {
        name: 'own',
        from: at('1', { automatic: true }),
        to: at('2', { held: true, automatic: true }),
        saved: ['own_1'],
      },
      { name: 'dep', to: at('1', { automatic: true }) },
    ],
  );
  const request = (stated, now) => {
    const installed = new Map(Object.entries(now));
    return requestFor(stated, stillOurs(ours, installed), installed);
  };

  it('spares a version that others have moved, and a dependency that they have asked for', () => {
    expect(request([], { own: at('3', { held: true, automatic: true }), dep: at('1') }).released).toEqual([
      { name: 'own', to: at('3', { automatic: true }) },
    ]);
  });

  it('is all that the config no longer says', () => {
    expect(request([{ name: 'own', version: '2' }], { own: ours[0].written }).wanted).toEqual([
      { name: 'own', version: '2', hold: false },
    ]);
    expect(request([{ name: 'own' }], { own: ours[0].written })).toEqual({
      wanted: [],
      released: [{ name: 'own', to: ours[0].original }],
    });
  });

  it("keeps the files of the host's version and of the last one", () => {
    const next = afterMoves(ours, [{ name: 'own', from: at('2'), to: at('3'), saved: ['own_2'] }]);
    expect(next[0]).toMatchObject({ saved: ['own_1'], earlier: ['own_2'] });
  });
});

describe('the original of a managed file', () => {
  const managing = config('c', { files: [file('/etc/f', 'managed')] });

  it.each(['.dpkg-dist', '.dpkg-new', '.rpmnew'])(
    'is what a package leaves as %s, even once that is tidied away',
    async (suffix) => {
      const s = new PackageHost({ '/etc/f': 'first' });
      await s.apply(managing);
      s.put({ [`/etc/f${suffix}`]: 'second' });
      expect((await s.apply(managing)).changes).toEqual([]);
      s.remove(`/etc/f${suffix}`);
      await s.apply(config('empty'));
      expect([s.read('/etc/f'), s.rescued()]).toEqual(['second', ['first']]);
    },
  );

  it('is not what lay beside the file before', async () => {
    const s = new PackageHost({ '/etc/f': 'own', '/etc/f.dpkg-dist': 'declined' });
    await s.apply(managing);
    await s.apply(config('empty'));
    expect(s.read('/etc/f')).toBe('own');
  });

  it('is not decided by a question that was told to stop', async () => {
    const s = new PackageHost({ '/etc/f': 'first' });
    await s.apply(managing);
    s.put({ '/etc/f': 'second' });
    s.packages.ships = () => Promise.reject(new Interrupted('told to stop'));
    await expect(s.host.prepare(managing)).rejects.toThrow(Interrupted);
  });

  it.each([
    [['/etc/f'], 'second'],
    [[], 'first'],
  ])('is what overwrote it only if a package vouches for that (%j)', async (shipping, original) => {
    const s = new PackageHost({ '/etc/f': 'first' });
    await s.apply(managing);
    s.put({ '/etc/f': 'second' });
    s.shipping = shipping;
    await s.apply(managing);
    expect(s.read('/etc/f')).toBe('managed');
    await s.apply(config('empty'));
    expect(s.read('/etc/f')).toBe(original);
  });
});
