import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { eraseState, storedConfig, surveyHost } from '../../src/index.js';
import { config } from '../configs.js';
import { IS_ROOT, STATE } from '../scratch.js';
import { FIXTURES, unpack } from './archive.js';
import { commit, follow, HOSTS } from './hosts.js';

describe.each(readdirSync(FIXTURES))('what a release stored in %s', (file) => {
  const { host: kind, trees, contents } = JSON.parse(readFileSync(join(FIXTURES, file), 'utf8'));
  const Host = HOSTS[kind];
  const open = Object.keys(trees).filter((stage) => stage.startsWith('open'));

  function restore(stage) {
    const host = new Host();
    for (let boot = 0; boot < trees[stage].boots; boot++) host.reboot();
    unpack(host, trees[stage], contents);
    host.settle();
    return host;
  }

  // Without root, owners are only noted, and the guard does not keep those notes.
  const treeOf = (host) => host.snapshot({ exact: false, ...(!IS_ROOT && { recorded: {} }) });

  async function expectEnded(host, result) {
    const committed = result === 'committed';
    const { current, open, last } = await host.host.state();
    expect([current.config, open]).toEqual([committed ? 'config-2' : 'config-1', undefined]);
    expect(last).toMatchObject({ id: 'second', config: 'config-2', result });
    expect(treeOf(host)).toEqual(treeOf(restore(committed ? 'ended: commit' : 'committed')));
  }

  async function expectReset(host) {
    await commit(host, config('none', { undoKept: true }), 'reset');
    expect(await eraseState(host.root)).toEqual([]);
    expect(treeOf(host)).toEqual(treeOf(restore('original')));
  }

  it.each([
    ['committed', 1, { id: 'first', result: 'committed' }],
    ['ended: commit', 2, { id: 'second', result: 'committed' }],
    ['ended: undo', 1, { id: 'second', result: 'rolled-back', reason: 'as recorded' }],
  ])('"%s" reads whole, shows no drift, takes an update and is reset', async (stage, n, last) => {
    const host = restore(stage);
    const current = { config: `config-${n}`, installation: 'test' };
    expect(await host.host.state()).toMatchObject({ current, last });
    expect(storedConfig(host.root)).toEqual(Host.config(n));
    expect(surveyHost(host)).toMatchObject({ drift: [], etcWasReset: false });
    expect(await host.survey()).toMatchObject({ drift: [] });
    expect(await host.changes(Host.config(n))).toEqual([]);
    await commit(host, Host.config(3), 'third');
    await expectReset(host);
    await expectReset(restore(stage));
  });

  it.each(open)('"%s" is taken to its end by the agent', async (stage) => {
    const host = restore(stage);
    expect((await host.host.state()).open).toEqual({ id: 'second', config: 'config-2' });
    const progress = await follow(host, await host.host.resume());
    if (progress.stage === 'applied') await host.host.commit('second');
    await expectEnded(host, /staged|half|undo/.test(stage) ? 'rolled-back' : 'committed');
    await expectReset(host);
  });

  const resultOfUndo = (stage) => (stage.includes('commit') ? 'committed' : 'rolled-back');

  it.each(open)('"%s" is rolled back by the agent, unless it was to commit', async (stage) => {
    const host = restore(stage);
    await follow(host, await host.host.rollBack('test', 'second'));
    await expectEnded(host, resultOfUndo(stage));
  });

  it.each(open)('"%s" is undone by its own guard, unless it was to commit', async (stage) => {
    const host = restore(stage);
    for (let boots = 0; boots < 3 && host.isOpen(); boots++) {
      const command = boots > 0 || stage.includes('commit') ? 'check' : 'undo';
      expect(await host.guardAfter('sync() { :; }', command)).toMatchObject({ status: 0 });
      host.replay?.();
      host.boot();
    }
    await expectEnded(host, resultOfUndo(stage));
  });

  it.each(['committed', 'open: healthy'])('"%s" is left alone if its format is newer', async (stage) => {
    const host = restore(stage);
    host.put({ [`${STATE}/format`]: '999\n' });
    const everything = () => [host.snapshot(), host.snapshot({ top: STATE })];
    const before = everything();
    const { state, prepare, resume, commit, rollBack } = host.host;
    for (const act of [state, () => prepare(Host.config(3)), resume, commit, () => rollBack('test')])
      await expect(act()).rejects.toThrow(/format 999, from a newer Hostkeel.*upgrade Hostkeel/);
    expect(everything()).toEqual(before);
  });
});
