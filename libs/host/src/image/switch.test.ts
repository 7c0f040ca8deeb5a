import { Interrupted } from '@hostkeel/host-model';
import { FIRST_IMAGE } from '@hostkeel/testing';
import { config, EMPTY, file, REBOOT } from '../../test/configs.js';
import { crashingDisk } from '../../test/faults.js';
import { etcOf, image, ImageHost } from '../../test/image-host.js';
import { quickDisk } from '../../test/scratch.js';
import { StalePlan, Unfinished } from '../host.js';

const FILES = [file('/etc/app/a', 'a'), file('/etc/stock', 'ours')];
const BAKED = { baked: { '/etc/app/a': 'a', '/etc/stock': 'ours' } };
const on = (digit, files = FILES) => config(`on-${digit}`, { osImageUrl: image(digit), files });
const failing = (pattern) => (line) => {
  if (pattern.test(line)) throw new Error('broken');
};

describe.each(['bootc', 'rpm-ostree'])('an image, with a stand-in for %s', (tool) => {
  it('is staged once by prepare, and no reboot starts it before it is applied', async () => {
    const s = new ImageHost(tool);
    for (const round of [1, 2])
      expect([round, await s.changes(on(1, []))]).toEqual([round, [`modified osImage ${image(1)}`]]);
    expect(s.os.staged).toMatchObject({ image: image(1), locked: true });
    expect(s.os.calls().filter((line) => line.includes(image(1)))).toHaveLength(1);
    const prepared = await s.host.prepare(on(1));
    await s.system.reboot();
    expect(s.os.booted.image).toBe(FIRST_IMAGE);
    await expect(s.host.apply(prepared, s.request(REBOOT))).rejects.toThrow(StalePlan);
  });

  it('costs one reboot, is then no change, and gives way to the first image when the field is empty', async () => {
    const s = new ImageHost(tool);
    const [first, etc] = [s.os.booted.digest, etcOf(s)];
    s.os.publish(image(1), BAKED);
    await s.switchTo(on(1));
    expect([s.os.booted.image, s.reboots(), await s.changes(on(1))]).toEqual([image(1), 1, []]);
    await s.switchTo(on(2, []));
    const { changes, warnings } = await s.switchTo(EMPTY);
    expect(changes).toEqual([{ kind: 'osImage', name: image(2), change: 'removed' }]);
    expect(warnings).toEqual([expect.stringContaining('no longer follows that tag')]);
    expect([s.os.booted.digest, s.reboots(), etcOf(s)]).toEqual([first, 3, etc]);
    expect(s.record().originalImage).toBeUndefined();
  });

  it('refuses a pull that fails, naming the field', async () => {
    const s = new ImageHost(tool);
    s.os.publish(image(1), { pullError: 'unauthorized' });
    expect(await s.problems(on(1))).toEqual([
      expect.stringMatching(/^spec.osImageURL: .* cannot stage .*unauthorized.*auth.json/),
    ]);
    expect(s.has('/var/lib/hostkeel')).toBe(false);
  });

  it('does not refuse an image because its pull was told to stop', async () => {
    const s = new ImageHost(tool);
    s.intercept = (line) => {
      if (line.includes(image(1))) throw new Interrupted('told to stop');
    };
    await expect(s.host.prepare(on(1))).rejects.toThrow(Interrupted);
  });

  it('goes on with a switch whose arming was told to stop', async () => {
    const s = new ImageHost(tool);
    s.intercept = (line) => {
      if (/--from-downloaded|--unlock/.test(line)) throw new Interrupted('told to stop');
    };
    await expect(s.begin(on(1, []), REBOOT)).rejects.toThrow('told to stop');
    s.intercept = () => undefined;
    await s.host.resume();
    expect(s.os.booted.image).toBe(image(1));
  });

  it('does not start the other way back while one that was told to stop may still run', async () => {
    const s = new ImageHost(tool);
    await s.begin(on(1), REBOOT);
    const tried = [];
    s.intercept = (line) => {
      if (/rollback|set-default/.test(line) && tried.push(line)) throw new Interrupted('told to stop');
    };
    await expect(s.host.rollBack('bad')).rejects.toThrow('told to stop');
    expect(tried).toHaveLength(1);
    s.intercept = () => undefined;
    await s.host.resume();
    expect(s.os.booted.image).toBe(FIRST_IMAGE);
  });

  it('does not go without the digest because the question was told to stop', async () => {
    const s = new ImageHost(tool);
    s.intercept = (line) => {
      if (s.reboots() > 0 && line === `${tool} status --json`) throw new Interrupted('told to stop');
    };
    await expect(s.begin(on(1, []), REBOOT)).rejects.toThrow('told to stop');
    s.intercept = () => undefined;
    expect(await s.host.resume()).toEqual({ stage: 'applied' });
  });

  it('refuses an image for another architecture, and leaves it unarmed', async () => {
    const s = new ImageHost(tool);
    s.os.publish(image(1), { architecture: 'riscv64' });
    expect(await s.problems(on(1))).toEqual([expect.stringMatching(/^spec.osImageURL: .* is for riscv64/)]);
    expect(s.os.staged.locked).toBe(true);
  });

  it('rolls back to the old deployment, and undoes the files in its own /etc', async () => {
    const s = new ImageHost(tool);
    const etc = etcOf(s);
    expect(await s.begin(on(1), REBOOT)).toEqual({ stage: 'applied' });
    expect(await s.host.rollBack('bad')).toMatchObject({ outcome: { result: 'rolled-back', reason: 'bad' } });
    expect([s.os.booted.image, s.reboots(), etcOf(s)]).toEqual([FIRST_IMAGE, 3, etc]);
    expect(await s.changes(EMPTY)).toEqual([]);
  });

  it('rolls back with the other program if the first fails, and stays open if both do', async () => {
    const s = new ImageHost(tool);
    await s.begin(on(1), REBOOT);
    s.intercept = failing(/rollback|set-default/);
    await expect(s.host.rollBack('bad')).rejects.toThrow(Unfinished);
    expect(s.read('/etc/stock')).toBe('stock');
    s.intercept = failing(tool === 'bootc' ? /rollback/ : /set-default/);
    expect(await s.host.resume()).toMatchObject({ outcome: { result: 'rolled-back' } });
    expect(s.os.booted.image).toBe(FIRST_IMAGE);
  });

  it('leaves nothing armed when the reboot fails', async () => {
    const s = new ImageHost(tool);
    s.intercept = failing(/^reboot/);
    expect(await s.begin(on(1), REBOOT)).toMatchObject({ outcome: { result: 'rolled-back' } });
    expect(s.os.staged.locked).toBe(true);
  });

  it('rolls back when the host comes up in the old image', async () => {
    const s = new ImageHost(tool);
    const { reboot } = s.system;
    s.system.reboot = () => reboot({ clean: false });
    const { outcome } = await s.begin(on(1), REBOOT);
    expect(outcome.reason).toMatch(/^after the reboot, the host runs registry.invalid\/os:stable .* and not/);
    expect([s.read('/etc/stock'), s.os.deployments.length]).toEqual(['stock', 1]);
  });
});

describe('an image', () => {
  it('is left alone, with no program run, by a config that names none', async () => {
    const s = new ImageHost();
    s.intercept = failing(/./);
    await s.apply(config('files', { files: FILES }));
    await s.apply(EMPTY);
    expect(s.os.calls()).toEqual([]);
  });

  it('that the host had by itself is neither a change nor taken away', async () => {
    const s = new ImageHost();
    s.bootInto(image(1), {});
    expect((await s.apply(on(1, []))).changes).toEqual([]);
    expect(await s.changes(EMPTY)).toEqual([]);
  });

  it.each([
    ['none', on(1), /spec.osImageURL: .*no bootc; it has no rpm-ostree\); remove the field/],
    [
      'bootc',
      config('odd', { osImageUrl: '--apply' }),
      /spec.osImageURL: "--apply" is not an image reference/,
    ],
    ['bootc', { ...on(1), kernelArguments: ['quiet'] }, /spec.kernelArguments/],
  ])('is not fetched with %s for a config that is refused', async (tool, desired, problem) => {
    const s = new ImageHost(tool);
    expect(await s.problems(desired)).toEqual([expect.stringMatching(problem)]);
    expect(s.os.calls()).toEqual([]);
  });

  it('is not fetched to compare or to repair, nor applied without a reboot', async () => {
    const s = new ImageHost();
    expect((await s.host.prepare(on(1, []), { image: 'compare' })).changes).toHaveLength(1);
    expect((await s.host.prepare(on(1, []), { image: 'leave' })).changes).toEqual([]);
    expect(s.os.calls()).toEqual([]);
    await expect(s.begin(on(1))).rejects.toThrow('needs a reboot');
  });

  it('that someone has armed is held back again', async () => {
    const s = new ImageHost();
    s.os.stage(image(1), false);
    await s.host.prepare(on(1));
    expect(s.os.staged.locked).toBe(true);
  });

  it('does not reboot for ever when the boot loader keeps to the new one', async () => {
    const s = new ImageHost();
    await s.begin(on(1), REBOOT);
    jest.spyOn(s.os, 'reboot').mockReturnValue();
    await s.host.rollBack('bad');
    for (const round of [1, 2])
      expect([round, await s.host.resume()]).toEqual([round, { stage: 'rebooting' }]);
    await expect(s.host.resume()).rejects.toThrow('the boot loader does not start the old OS image');
  });
});

describe('a crash in a switch of image', () => {
  const NEW = on(2, [file('/etc/app/a', 'a'), file('/etc/b', 'b')]);

  async function onOld() {
    const s = new ImageHost();
    s.os.publish(image(1), BAKED);
    s.os.publish(image(2), { baked: { '/etc/stale': 'stale' } });
    await s.switchTo(on(1));
    return s;
  }

  /** Writes and programs burn one fuse, so that it also blows between any two programs. */
  async function crashes(s, steps, act) {
    const fuse = crashingDisk(steps, { ...quickDisk, program: () => undefined });
    [s.disk, s.intercept] = [fuse.disk, () => fuse.disk.program()];
    await act().catch((error) => {
      if (!fuse.blown) throw error;
    });
    [s.disk, s.intercept] = [quickDisk, () => undefined];
    return fuse.blown;
  }

  it.each([
    ['commit', 'the process', undefined],
    ['commit', 'the boot', { clean: true }],
    ['rollBack', 'the process', undefined],
    ['rollBack', 'the power', { clean: false }],
  ])(
    'at any step up to its %s, of %s, ends wholly old or wholly new',
    async (end, _, reboot) => {
      const model = await onOld();
      const wholes = { 'on-1': [image(1), etcOf(model)] };
      await model.switchTo(NEW);
      wholes['on-2'] = [image(2), etcOf(model)];
      const ends = new Set();
      for (let steps = 0, crashed = true; crashed; steps++) {
        const s = await onOld();
        const prepared = await s.host.prepare(NEW);
        const apply = () => s.host.apply(prepared, s.request(REBOOT));
        if (end === 'rollBack') await apply();
        crashed = await crashes(s, steps, async () => {
          if (end === 'commit') await apply();
          await (end === 'commit' ? s.host.commit() : s.host.rollBack('bad'));
        });
        if (reboot) await s.system.reboot(reboot);
        if ((await s.host.resume())?.stage === 'applied') await s.host.commit();
        // Whatever was left armed shows now.
        await s.system.reboot();
        const { current, open } = await s.host.state();
        expect([steps, open, s.os.booted.image, etcOf(s)]).toEqual([
          steps,
          undefined,
          ...wholes[current.config],
        ]);
        ends.add(current.config);
        s.remove('/');
      }
      expect([...ends].sort()).toEqual(['on-1', 'on-2']);
    },
    120_000,
  );
});
