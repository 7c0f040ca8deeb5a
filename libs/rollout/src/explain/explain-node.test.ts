import { Label, NodeAnnotation, PoolAnnotation, TaintKey } from '@hostkeel/api';
import { INSTALLATION, REBOOT, rolling, World } from '../../test/world.js';
import { explainNode } from './explain-node.js';

const NO_POOL_LABEL = { matchExpressions: [{ key: 'outside', operator: 'DoesNotExist' }] };

/** As a user who may read everything, unless `hidden` says otherwise. */
function explain(world, name, hidden = {}) {
  world.status();
  return explainNode(name, {
    nodes: [...world.objects.keys()].map(world.node),
    pools: [{ ...world.pool, spec: { ...world.pool.spec, nodeSelector: NO_POOL_LABEL } }],
    policies: [{ metadata: { name: 'p' }, spec: { pools: ['worker'], ...world.policy } }],
    ledgers: [{ metadata: { name: 'policy-p' }, spec: world.ledger.spec }],
    installation: INSTALLATION,
    now: world.now,
    ...hidden,
  });
}

const LEAST_RIGHTS = { policies: undefined, ledgers: undefined, installation: undefined };
const annotate = (world, name, annotations) => world.patch(name, { metadata: { annotations } });

describe('membership', () => {
  const pool = (name, matchLabels) => ({ metadata: { name }, spec: { nodeSelector: { matchLabels } } });
  const pools = [
    pool('worker', { role: 'worker' }),
    pool('gpu', { gpu: '' }),
    pool('edge', { site: 'edge' }),
    pool('master', { [Label.controlPlane]: '' }),
  ];
  function labelled(labels) {
    const world = new World({}, []);
    const nodes = [world.node(world.add('n', { labels }))];
    return explainNode('n', { nodes, pools, now: world.now });
  }

  it('names the selector that won, the one that lost, and what the others lack', () => {
    expect(labelled({ role: 'worker', gpu: '', site: 'core' })).toMatchObject({
      pool: 'gpu',
      membership: [
        'Pool gpu selects it: the node has gpu="", as its nodeSelector asks.',
        expect.stringMatching(/^Pool worker also selects it.*a custom pool wins over worker/),
        'Pool edge does not select it: its nodeSelector asks for site=edge, and the node has site=core.',
        expect.stringContaining(`no label ${Label.controlPlane}`),
      ],
    });
  });

  it('says that an old control-plane label counts, and that master wins', () => {
    const { pool, membership } = labelled({ [Label.legacyMaster]: '', gpu: '' });
    expect(pool).toBe('master');
    expect(membership.join()).toMatch(/master wins over every other pool.*counts as having the label/);
  });

  it.each([
    ['NoPool', {}, 'Pool worker does not select it'],
    ['NodeInSeveralPools', { gpu: '', site: 'edge' }, 'edge and gpu rank the same'],
    ['Windows', { role: 'worker', [Label.os]: 'windows' }, 'no pool takes a Windows node'],
  ])('%s', (reason, labels, words) => {
    const found = labelled(labels);
    expect([found.pool, found.reason]).toEqual([undefined, reason]);
    expect(found.membership.join()).toContain(words);
  });

  it('knows no other node', () => {
    expect(explain(new World(), 'n9')).toBeUndefined();
  });
});

const started = (world) => (world.reconcile(), world);
const observed = (world, fields) =>
  annotate(world, 'n1', {
    [NodeAnnotation.observed]: JSON.stringify({ drift: [], driftCount: 0, held: false, ...fields }),
  });
function rollBack(world, phase = 'RolledBack') {
  started(world).prepare('n1');
  world.end('n1', phase, 'kubelet did not start');
}
function blockDrain(world) {
  started(world).report('n1');
  world.drain('n1', 'shop/db-0 is held by its budget');
}

// Each starts from a pool that has completed A and has just been given B.
const CASES = [
  ['updated', 'n1', (w) => w.finishAll(), 'Updated', 'runs B', 'Nothing is needed.'],
  ['no agent', 'n4', (w) => w.add('n4'), 'AwaitingAgent', 'no agent', 'spec.nodeName=n4'],
  [
    'foreign host',
    'n4',
    (w) => w.adopt(w.add('n4'), 'X', 'other'),
    'ForeignHost',
    'another installation',
    'adopt=true',
  ],
  [
    'silent agent',
    'n2',
    (w) => annotate(w, 'n2', { [NodeAnnotation.agentSilent]: 'noon' }),
    'AgentSilent',
    'since noon',
    'logs',
  ],
  [
    'joining',
    'n4',
    (w) => w.adopt(w.add('n4', {}, { taints: [{ key: TaintKey.unconfigured }] })),
    'Joining',
    'first config, A',
    'Nothing',
  ],
  ['no target', 'n1', (w) => w.retarget(), 'Rendering', 'keeps A', 'hostkeel doctor'],
  [
    'paused',
    'n2',
    (w) => w.edit({ paused: true }),
    'AwaitingTurn',
    'paused',
    'hostkeel rollout resume worker',
  ],
  [
    'a gate',
    'n2',
    (w) => ((w.verdicts = [{ reason: 'OutsideWindow', message: 'Opens at 2' }]), w.reconcile()),
    'AwaitingTurn',
    'Opens at 2',
    'hostkeel rollout expedite worker',
  ],
  ['the budget', 'n2', started, 'AwaitingTurn', 'n1', 'Nothing'],
  ['behind a drain', 'n2', blockDrain, 'AwaitingTurn', 'n1', 'hostkeel explain node n1'],
  [
    'behind a failure',
    'n2',
    rollBack,
    'AwaitingTurn',
    'n1 rolled back B: kubelet',
    'hostkeel explain node n1',
  ],
  [
    'a build',
    'n2',
    (w) =>
      w.patchPool({
        metadata: {
          annotations: { [PoolAnnotation.awaitedBuild]: '{"message":"Building b-1","stalled":false}' },
        },
      }),
    'AwaitingTurn',
    'Building b-1',
    'machineosbuilds',
  ],
  ['preparing', 'n1', started, 'Preparing', 'is preparing B', 'Nothing'],
  ['blocked drain', 'n1', blockDrain, 'Draining', 'shop/db-0', 'poddisruptionbudgets'],
  ['applying', 'n1', (w) => started(w).prepare('n1'), 'Applying', 'costs it a reboot', 'Nothing'],
  [
    'deferred',
    'n1',
    (w) => (
      (w.policy = { maxDisruption: 'None' }),
      started(w).report('n1', REBOOT),
      w.reconcile(),
      w.report('n2'),
      w.reconcile(),
      w.report('n3'),
      w.reconcile()
    ),
    'Deferred',
    'maxDisruption is None',
    'hostkeel rollout approve worker',
  ],
  [
    'refused',
    'n1',
    (w) => started(w).refuse('n1'),
    'Refused',
    'refused B: no such owner',
    'hostkeel rollout retry worker',
  ],
  ['rolled back', 'n1', rollBack, 'RolledBack', 'kubelet did not start', 'hostkeel rollout undo worker'],
  ['unconfirmed', 'n1', (w) => rollBack(w, 'Unconfirmed'), 'Unconfirmed', 'one more try', 'Nothing'],
  [
    'held',
    'n1',
    (w) => annotate(w, 'n1', { [NodeAnnotation.hold]: 'disk' }),
    'Held',
    '(disk)',
    'hostkeel.dev/hold-',
  ],
  [
    'held part-way',
    'n1',
    (w) => (started(w).prepare('n1'), observed(w, { held: true })),
    'Held',
    'nothing will undo',
    'rm /run/hostkeel/hold',
  ],
  [
    'drifted',
    'n1',
    (w) => (
      w.finishAll(),
      observed(w, { drift: [{ path: '/etc/a', problem: 'is missing' }], driftCount: 1 })
    ),
    'Drifted',
    '/etc/a is missing',
    'drift.repair',
  ],
  [
    'cordoned',
    'n1',
    (w) => w.cordon('n1'),
    'Unavailable',
    'counts against the budget',
    'kubectl uncordon n1',
  ],
  [
    'skipped',
    'n1',
    (w) => ((w.policy = { skipUnavailable: 1 }), w.setCondition('n1', 'Ready', 'False')),
    'Skipped',
    'is not Ready',
    'kubectl describe node n1',
  ],
  [
    'pending reboot',
    'n2',
    (w) => (w.finishAll(), w.order('reboot', 'r1'), w.edit({ paused: true }), w.reconcile()),
    'RebootPending',
    "its pool's request",
    'resume',
  ],
  [
    'pinned',
    'n1',
    (w) => ((w.policy = { onFailure: 'Rollback' }), rollBack(w), w.reconcile()),
    'Pinned',
    'pinned to A in place of B',
    'hostkeel rollout retry worker',
  ],
];

describe.each([
  ['every right', {}],
  ['only nodes and pools', LEAST_RIGHTS],
])('with %s', (_, hidden) => {
  it.each(CASES)('%s', (_, node, arrange, reason, state, next) => {
    const world = rolling();
    arrange(world);
    const found = explain(world, node, hidden);
    expect({ reason: found.reason, state: found.state.join('\n'), next: found.next.join('\n') }).toEqual({
      reason,
      state: expect.stringContaining(state),
      next: expect.stringContaining(next),
    });
  });
});

it('does not say that nothing is needed beside something that is', () => {
  const world = started(rolling());
  annotate(world, 'n1', { [NodeAnnotation.agentSilent]: 'noon' });
  expect(explain(world, 'n1').next.join()).not.toContain('Nothing');
});
