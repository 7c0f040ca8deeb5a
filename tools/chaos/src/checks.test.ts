import { readFileSync } from 'node:fs';
import { workspacePath } from '@hostkeel/programs';
import { rebootViolations } from './hosts.js';
import { withoutSlotCheck } from './mutant.js';
import { JOINING_TAINT, Watcher, WIDE_LABEL } from './watcher.js';

describe('the watcher', () => {
  let watcher;
  beforeEach(() => (watcher = new Watcher()));

  function write(key, { phase, wide, version = (watcher.nodes.get(key)?.version ?? 0) + 1, ...spec }) {
    const metadata = {
      labels: wide ? { [WIDE_LABEL]: '' } : {},
      annotations: phase ? { 'hostkeel.dev/update': JSON.stringify({ claim: 'c', phase }) } : {},
    };
    return watcher.take({ key, version, revision: 9, value: JSON.stringify({ metadata, spec }) });
  }

  it.each([{ unschedulable: true }, { phase: 'Assigned' }, { phase: 'Granted' }])(
    'counts a node with %j',
    (node) => {
      expect(write('a', { phase: 'Draining' })).toEqual([]);
      expect(write('b', node)).toEqual([
        expect.stringMatching(/pool worker is 1, and 2 nodes .*: a \(.*, b \(/),
      ]);
    },
  );

  it('gives each pool its own budget', () => {
    const wide = { phase: 'Granted', wide: true };
    expect([write('a', { phase: 'Granted' }), write('b', wide), write('c', wide)].flat()).toEqual([]);
    expect(write('d', wide)).toEqual([expect.stringContaining('pool wide is 2, and 3 nodes')]);
  });

  it('leaves out nodes that are done, deleted or not yet in service', () => {
    write('a', { phase: 'Granted' });
    watcher.take({ key: 'a', version: 0, revision: 9 });
    write('b', { phase: 'Committed' });
    write('c', { phase: 'Granted', taints: [{ key: JOINING_TAINT }] });
    expect(write('d', { phase: 'Granted' })).toEqual([]);
  });

  it('says so if it has missed a version', () => {
    write('a', {});
    expect(write('a', { version: 3 })).toEqual([expect.stringContaining('missed a version of a')]);
  });

  it('allows a reboot only under a grant on a cordoned node', () => {
    write('a', { phase: 'Granted', unschedulable: true });
    write('b', { phase: 'Granted', wide: true });
    expect([...watcher.mayReboot]).toEqual(['a/c']);
  });

  it('objects when a config is undone', () => {
    expect(write('a', { phase: 'Unconfirmed' })).toEqual([expect.stringContaining('undone on a')]);
  });
});

it.each([
  ['second', 'change-2', []],
  ['first', 'change-2', ['Update first rebooted a twice.']],
  ['second', 'change-1', ['a rebooted again for change-1, under claim second.']],
  ['third', 'change-2', [expect.stringContaining('never granted')]],
])('judges a further reboot under claim %s for %s', (claim, content, expected) => {
  const reboots = [
    { claim: 'first', content: 'change-1' },
    { claim, content },
  ];
  expect(rebootViolations('a', reboots, new Set(['a/first', 'a/second']))).toEqual(expected);
});

it('finds the slot check in the source, and refuses a source without it', () => {
  const mutant = withoutSlotCheck(readFileSync(workspacePath('libs/rollout/src/budget.ts'), 'utf8'));
  expect(() => withoutSlotCheck(mutant)).toThrow('The slot check is no longer where it was');
});
