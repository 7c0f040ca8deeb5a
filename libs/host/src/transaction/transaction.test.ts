import * as fs from 'node:fs';
import { Interrupted } from '@hostkeel/host-model';
import {
  appended,
  config,
  EMPTY,
  file,
  REBOOT,
  RESTART,
  service,
  unit,
  withFiles,
} from '../../test/configs.js';
import { watchedDisk } from '../../test/faults.js';
import { Scratch, STATE } from '../../test/scratch.js';
import { HostBusy, Refusal, StalePlan, storedConfig } from '../index.js';

const ONE = config('one', { files: [file('/etc/a', 'one')] });

/** A machine that reboots only when the test says so. */
function slowToBoot(s) {
  const machine = { boots: 0, asked: 0 };
  s.system = {
    ...s.system,
    bootId: async () => `boot-${machine.boots}`,
    reboot: async () => void machine.asked++,
  };
  return machine;
}

describe('state', () => {
  it('is not created by reading or preparing', async () => {
    const s = new Scratch();
    expect(await s.host.state()).toEqual({});
    expect(await s.host.resume()).toBeUndefined();
    await s.host.prepare(ONE);
    await expect(s.host.commit()).rejects.toThrow('no transaction is open');
    expect(s.has(STATE)).toBe(false);
  });

  it('follows a transaction, even one with no changes', async () => {
    const s = new Scratch();
    await s.begin(EMPTY);
    expect(await s.host.state()).toEqual({ open: { id: 't1', config: 'empty' } });
    await expect(s.host.prepare(ONE)).rejects.toThrow(HostBusy);
    await expect(s.host.commit('t0')).rejects.toThrow('no transaction t0 is open');
    const ended = await s.host.commit('t1');
    expect(await s.host.rollBack('too late')).toEqual(ended);
    expect(await s.host.state()).toEqual({
      current: { config: 'empty', installation: 'test' },
      last: { id: 't1', config: 'empty', result: 'committed' },
    });
    expect(s.mode(STATE)).toBe(0o700);
  });

  it('holds a copy of the committed config', async () => {
    const s = new Scratch();
    const desired = withFiles(file('/a', 'x\n\0'), file('/b'), appended('/c', '\n'), file('/d', ''));
    await s.apply(desired);
    await s.begin(ONE);
    expect(storedConfig(s.root)).toEqual(desired);
  });

  it('is refused in a newer format, and not quoted when damaged', async () => {
    const s = new Scratch();
    await s.apply(ONE);
    s.put({ [`${STATE}/record.json`]: '{secret' });
    await expect(s.host.prepare(EMPTY)).rejects.toThrow(
      /^\S+record.json is damaged; restore it from a backup$/,
    );
    s.put({ [`${STATE}/format`]: '2\n' });
    await expect(s.host.state()).rejects.toThrow(/format 2, from a newer Hostkeel.*upgrade/);
  });

  it('does not grow with the number of transactions', async () => {
    const s = new Scratch({ '/etc/a': 'own' });
    const counts = [];
    for (let round = 0; round < 25; round++) {
      await s.apply(config(`c${round}`, { files: [file('/etc/a', `v${round}`)] }), REBOOT);
      s.put({ '/etc/a': `edit ${round}` });
      counts.push(fs.readdirSync(s.at(STATE), { recursive: true }).length);
    }
    expect(counts[24]).toBe(counts[12]);
    expect(s.rescued()).toContain('edit 23');
  });
});

describe('a disk that changes after prepare', () => {
  it('has its new bytes kept as the original', async () => {
    const s = new Scratch();
    const prepared = await s.host.prepare(ONE);
    s.put({ '/etc/a': 'just written' });
    await s.host.apply(prepared, s.request());
    await s.host.commit();
    await s.apply(EMPTY);
    expect(s.read('/etc/a')).toBe('just written');
  });

  it('stops the change if more is needed than was reported', async () => {
    const s = new Scratch({ '/etc/a': { text: 'one', mode: 0o644 } });
    const prepared = await s.host.prepare(ONE);
    s.put({ '/etc/a': 'edit' });
    await expect(s.host.apply(prepared, s.request())).rejects.toThrow(StalePlan);
    expect([s.read('/etc/a'), await s.host.state()]).toEqual(['edit', {}]);
  });

  it('loses nothing when it changes after the journal is written', async () => {
    const s = new Scratch();
    s.disk = watchedDisk((operation, _, to) => {
      if (operation === 'rename' && to.endsWith('/transaction')) s.put({ '/etc/a': 'racing' });
    });
    expect((await s.begin(ONE)).outcome.reason).toContain('something else changed it');
    expect(s.rescued()).toEqual(['racing']);
  });
});

describe('actions', () => {
  it('run in order, and again for the old config when the host is unwell', async () => {
    const s = new Scratch();
    s.system = { ...s.system, health: async (units) => units.map((name) => `${name} is failed`) };
    const { outcome } = await s.begin(ONE, RESTART);
    expect(outcome).toMatchObject({
      result: 'rolled-back',
      reason: 'after the change, app.service is failed',
    });
    expect(s.actions()).toEqual([
      'daemon-reload',
      'restart app.service',
      'daemon-reload',
      'restart app.service',
    ]);
    expect(s.has('/etc/a')).toBe(false);
  });

  it('that fail both ways still end the transaction, with both causes', async () => {
    const s = new Scratch();
    s.system = { ...s.system, run: () => Promise.reject(new Error('no')) };
    const { outcome } = await s.begin(ONE, [{ type: 'Reload', serviceName: 'a.service' }]);
    expect(outcome.reason).toBe('reload a.service failed: no; while undoing, reload a.service failed: no');
  });

  it('stop a unit that the change takes away, and are stored as argument lists', async () => {
    const s = new Scratch();
    await s.apply(config('c', { units: [unit('app.service', { contents: service() })] }));
    await s.begin(EMPTY, RESTART);
    expect(s.actions()).toEqual(['stop app.service', 'daemon-reload']);
    expect(s.read(`${STATE}/transaction/undo-actions`)).toBe(
      'systemctl daemon-reload\nsystemctl restart -- app.service\n',
    );
  });

  it.each([
    ['is not repeated if it happened', 1],
    ['is repeated if it did not', 2],
  ])('that end this process undo nothing, and a restart %s', async (_, asks) => {
    const s = new Scratch();
    let asked = 0;
    s.system = {
      ...s.system,
      invocation: async () => (asked < asks ? 'old' : 'new'),
      run: async ({ verb }) => {
        if (verb === 'restart' && ++asked === 1) throw new Interrupted('told to stop');
      },
    };
    await expect(s.begin(ONE, RESTART)).rejects.toThrow('told to stop');
    expect(await s.host.resume()).toEqual({ stage: 'applied' });
    expect([asked, s.read('/etc/a')]).toEqual([asks, 'one']);
  });

  it('that are told to stop in an undo are left to whoever resumes it', async () => {
    const s = new Scratch();
    await s.begin(ONE, RESTART);
    const { run } = s.system;
    s.system.run = () => Promise.reject(new Interrupted('told to stop'));
    await expect(s.host.rollBack('bad')).rejects.toThrow('told to stop');
    s.system.run = run;
    expect(await s.host.resume()).toMatchObject({ outcome: { result: 'rolled-back', reason: 'bad' } });
    expect(s.actions().filter((action) => action.startsWith('restart'))).toHaveLength(2);
  });

  it('are refused for a pattern', async () => {
    await expect(new Scratch().begin(ONE, [{ type: 'Restart', serviceName: '*' }])).rejects.toThrow(Refusal);
  });
});

describe('a reboot', () => {
  it('is asked for once and confirmed by the boot id', async () => {
    const s = new Scratch();
    const machine = slowToBoot(s);
    expect(await s.begin(ONE, REBOOT)).toEqual({ stage: 'rebooting' });
    expect(await s.host.resume()).toEqual({ stage: 'rebooting' });
    await expect(s.host.commit()).rejects.toThrow('not in effect yet');
    machine.boots++;
    expect(await s.host.resume()).toEqual({ stage: 'applied' });
    expect(machine.asked).toBe(1);
  });

  it('that ends the very program that asked for it undoes nothing', async () => {
    const s = new Scratch();
    const machine = slowToBoot(s);
    s.system.reboot = () => Promise.reject(new Interrupted('told to stop'));
    await expect(s.begin(ONE, REBOOT)).rejects.toThrow('told to stop');
    machine.boots++;
    expect(await s.host.resume()).toEqual({ stage: 'applied' });
  });

  it('is repeated by a rollback only if the new config was booted', async () => {
    const s = new Scratch();
    const machine = slowToBoot(s);
    await s.begin(ONE, REBOOT);
    expect(await s.host.rollBack('withdrawn')).toMatchObject({ stage: 'ended' });
    await s.begin(ONE, REBOOT);
    machine.boots++;
    expect(await s.host.rollBack('unwell')).toEqual({ stage: 'rebooting' });
    expect(await s.host.commit()).toEqual({ stage: 'rebooting' });
    machine.boots++;
    expect(await s.host.resume()).toMatchObject({ outcome: { result: 'rolled-back', reason: 'unwell' } });
    expect(machine.asked).toBe(3);
  });

  it('has a cap per config, which another config lifts', async () => {
    const s = new Scratch();
    for (let attempt = 0; attempt < 3; attempt++) {
      await s.begin(ONE, REBOOT);
      await s.host.rollBack('unwell');
    }
    expect((await s.host.prepare(ONE)).warnings).toEqual([
      expect.stringContaining('rebooted this host 3 times'),
    ]);
    await expect(s.begin(ONE, REBOOT)).rejects.toThrow(Refusal);
    expect(s.actions()).toHaveLength(6);
    await s.apply(EMPTY);
    await s.apply(ONE, REBOOT);
  });
});

it.each([
  ['undo', 'rolled-back', (host) => host.commit()],
  ['commit', 'committed', (host) => host.rollBack('late')],
])('obeys an outcome of %s that another makes at the last moment', async (verdict, result, act) => {
  const s = new Scratch();
  await s.begin(ONE);
  s.disk = watchedDisk((operation, _, to) => {
    if (operation === 'link' && to.endsWith('/outcome'))
      fs.linkSync(s.at(`${STATE}/transaction/${verdict}`), to);
  });
  expect(await act(s.host)).toMatchObject({ outcome: { result } });
  expect(s.has('/etc/a')).toBe(verdict === 'commit');
});
