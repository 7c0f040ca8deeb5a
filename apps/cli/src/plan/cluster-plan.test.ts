import { join } from 'node:path';
import { BUILT_IN_POOLS } from '@hostkeel/api';
import { renderPool } from '@hostkeel/render';
import { directoryOf, hostkeel, ROLE } from '../../test/cli.js';
import { findingsOf } from './cluster-findings.js';
import { afterApply } from './cluster-merge.js';
import { withNotes } from './cluster-notes.js';
import { forecastPool, renderIn } from './cluster-pool.js';
import { describeExcess } from './limit.js';
import { reportOf } from './report.js';

const app = (text, path = '/etc/app') => ({
  metadata: { name: '50-app', labels: { [ROLE]: 'worker' } },
  spec: {
    config: {
      ignition: { version: '3.5.0' },
      storage: { files: [{ path, contents: { source: `data:,${text}` } }] },
    },
  },
});
const [one, two, three] = ['one', 'two', 'three'].map((text) => renderPool('worker', [app(text)]).rendered);
const [ONE, TWO, THREE] = [one, two, three].map(({ metadata }) => metadata.name);
const RESTART = {
  files: [{ path: '/etc/app', actions: [{ type: 'Restart', restart: { serviceName: 'app.service' } }] }],
};

/** The cluster's config says "two", and the files' says `text`. */
function plan(text, running, { rendered = [one, two], spec, annotations, policy, rules, target = TWO } = {}) {
  const worker = BUILT_IN_POOLS.find(({ metadata }) => metadata.name === 'worker');
  const pool = {
    metadata: { ...worker.metadata, annotations },
    spec: { ...worker.spec, configuration: { name: target }, ...spec },
    status: { machineCount: 3 },
  };
  const cluster = {
    pools: [pool],
    configs: [app('two')],
    rendered,
    policies: policy ? [{ metadata: { name: 'p' }, spec: { pools: ['worker'], ...policy } }] : [],
    configuration: { spec: { nodeDisruptionPolicy: rules } },
    nodes: running?.map((current, index) => ({
      name: `node-${index}`,
      labels: { rack: `${index % 2}` },
      current,
    })),
  };
  const next = { ...cluster, configs: [app(text)] };
  const whole = withNotes(forecastPool(pool, renderIn(next, pool), { cluster, next, check: () => [] }), []);
  return { ...whole.extra, notes: whole.notes, changes: whole.changes, whole };
}

it('shows the change alone in the middle of a rollout, and counts every node', () => {
  const result = plan('three', [ONE, ONE, TWO]);
  expect(result).toMatchObject({ from: TWO, to: THREE, basis: 'running', nodes: { rebooted: 3 } });
  expect(result.notes).toContainEqual(expect.stringMatching(/^2 nodes on .*: 1 change; drain, reboot/));
});

it('shows what is left of a rollout when the files change nothing', () => {
  expect(plan('two', [ONE, TWO, TWO])).toMatchObject({ from: ONE, to: TWO, nodes: { rebooted: 1 } });
});

it('charges nothing for withdrawing a change that no node has', () => {
  expect(plan('one', [ONE, ONE])).toMatchObject({ changes: [], nodes: { changed: 0 }, holds: [] });
});

it('assumes a reboot for nodes whose rendered config has been deleted', () => {
  const result = plan('three', [ONE], { rendered: [], rules: RESTART });
  expect(result).toMatchObject({ from: TWO, basis: 'target', groups: [{ assumed: true, drain: true }] });
});

it('compares with the target when the nodes cannot be listed', () => {
  expect(plan('three', undefined)).toMatchObject({ basis: 'target', nodes: { total: 3, rebooted: 3 } });
});

it.each([
  ['two', 'holds', ONE],
  ['three', 'ends', THREE],
])('finds that with "%s" a pin %s', (text, pin, to) => {
  const annotations = { 'hostkeel.dev/pin': JSON.stringify({ config: ONE, from: TWO }) };
  expect(plan(text, [ONE], { annotations, target: ONE })).toMatchObject({ pin, from: ONE, to });
});

it.each([
  [{}, 1],
  [{ spec: { maxUnavailable: '50%' } }, 3],
  [{ policy: { maxUnavailable: 4 } }, 4],
  [{ policy: { maxUnavailable: 4 }, spec: { maxUnavailable: 2 } }, 2],
  [{ policy: { maxUnavailable: 4, topologyKey: 'rack' } }, 3],
  [{ policy: { maxUnavailableWithoutDrain: 5 } }, 1],
  [{ policy: { maxUnavailableWithoutDrain: 5 }, rules: RESTART }, 5],
])('under %j takes %i of six nodes at a time', (settings, atOnce) => {
  expect(plan('three', Array(6).fill(TWO), settings).nodes.atOnce).toBe(atOnce);
});

it.each([
  [{ policy: { maxDisruption: 'Restart' } }, ['MaxDisruption']],
  [{ policy: { maxDisruption: 'Restart' }, rules: RESTART }, []],
  [{ policy: { requireApproval: true }, annotations: { 'hostkeel.dev/approved': THREE } }, []],
  [{ policy: { order: ['master'], canary: [{ nodes: 1 }] } }, ['EarlierPool', 'Canary']],
  [{ policy: { maxUnavailable: '2.5%' } }, ['InvalidPolicy']],
])('under %j waits for %j', (settings, reasons) => {
  expect(plan('three', [TWO], settings).holds.map(({ reason }) => reason)).toEqual(reasons);
});

it('names a faulty config that only the cluster has', () => {
  const { unplaced } = findingsOf(
    { documents: new Map() },
    'worker',
    renderPool('worker', [app('', 'etc/app')]),
  );
  expect(unplaced).toEqual([
    { severity: 'error', message: expect.stringMatching(/MachineConfig 50-app, spec.*relative/) },
  ]);
});

it.each([
  ['keeps what others set', {}, { a: 2, b: 1, c: 1 }],
  [
    'drops what the last apply set',
    { annotations: { 'kubectl.kubernetes.io/last-applied-configuration': '{"spec":{"b":1}}' } },
    { a: 2, c: 1 },
  ],
  ['replaces a spec that was applied on the server', { managedFields: [{ operation: 'Apply' }] }, { a: 2 }],
])('%s', (_, metadata, spec) => {
  expect(afterApply({ metadata, spec: { a: 1, b: 1, c: 1 } }, { metadata: {}, spec: { a: 2 } }).spec).toEqual(
    spec,
  );
});

it.each([
  [[], 2, /give -f/],
  [['--delete', 'a', '--from', 'b'], 2, /cannot be used with/],
  [['-f', 'a', '--from', 'b'], 2, /use no cluster/],
  [['--delete', 'a', '--all'], 2, /add --root/],
  [['--delete', 'a'], 1, /no kubeconfig at/],
])('explains plan %j', async (flags, status, message) => {
  const result = await hostkeel(['plan', '--kubeconfig', join(directoryOf({}), 'none'), ...flags]);
  expect(result).toMatchObject({ status, out: '', err: expect.stringMatching(message) });
});

describe('a limit on disruption', () => {
  const excess = (result, limit, answers) => describeExcess({ ...result.whole, answers }, limit);
  const quiet = { outcome: 'Prepared', drain: false, actions: [{ type: 'None' }], changes: [] };

  it('counts nodes that the diff does not speak for', () => {
    const result = plan('three', [TWO, TWO, 'rendered-worker-gone'], { rules: RESTART });
    expect(excess(result, 'drain')).toEqual([
      'pool worker exceeds --max-disruption drain on 1 node (node-2): drain, reboot',
      '  their rendered config has been deleted, so a reboot is assumed',
    ]);
    expect(reportOf(result.whole)).toMatchObject({ disruption: 'drain', reboot: 'certain' });
  });

  it('passes a pool with no nodes, but not one whose nodes cannot be listed', () => {
    expect(excess(plan('three', []), 'none')).toEqual([]);
    expect(excess(plan('three', undefined), 'drain')).toContain('  ~ file /etc/app (50-app): drain, reboot');
  });

  it('takes an answer in place of the forecast, whether it is lower or higher', () => {
    expect(excess(plan('three', [TWO]), 'none', [{ ...quiet, nodes: ['node-0'] }])).toEqual([]);
    const changes = [{ kind: 'file', name: '/etc/b', change: 'added' }];
    const answer = { ...quiet, drain: true, mayReboot: true, changes, nodes: ['node-0'] };
    expect(excess(plan('two', [TWO]), 'drain', [answer])).toEqual([
      'pool worker exceeds --max-disruption drain on 1 node (node-0): drain, reboot if the host asks',
      '  by their own answer, for these changes together:',
      '  + file /etc/b',
    ]);
  });

  it.each([
    [{ outcome: 'Refused' }, ['1 node (node-1) would refuse this change.']],
    [{ outcome: 'Unanswered' }, ['1 node (node-1) gave no answer.']],
    [{ ...quiet, mixed: true }, []],
  ])('keeps the forecast for a node that says %j', (answer, warnings) => {
    const answers = [
      { ...quiet, nodes: ['node-0'] },
      { ...answer, nodes: ['node-1'] },
    ];
    const result = plan('three', [TWO, TWO]);
    expect(excess(result, 'drain', answers)[0]).toMatch(/on 1 node \(node-1\): drain, reboot$/);
    expect(reportOf({ ...result.whole, answers }).warnings).toEqual(warnings);
  });
});
