import { NOTHING, REBOOT, RESTART, World } from '../test/world.js';
import { gateQuestions, machineConfigNodeStatus, nodeHappenings, policyProblems } from './index.js';

const DRAIN = { drain: true, actions: RESTART.actions };
const CLOSED = { reason: 'OutsideWindow', message: 'Closed', interrupts: true };

/** A pool that has completed config A. */
function pool(policy = {}, spec = {}) {
  const world = new World(spec);
  world.policy = { reboots: { sentinel: true }, ...policy };
  world.cost = NOTHING;
  world.status();
  return world;
}

function asked(...options) {
  const world = pool(...options);
  world.order('reboot', 'may');
  return world;
}

/** Lets every node finish, and gives the reboots in their order. A reboot removes the sentinel. */
function rebooted(world) {
  const names = [];
  for (let batch = world.reconcile(); batch.length > 0; batch = world.reconcile()) {
    for (const name of batch) {
      if (world.prepare(name).some(({ type }) => type === 'Reboot')) {
        names.push(name);
        world.sentinel(name, false);
      }
      world.end(name);
    }
    world.status();
  }
  return names;
}

const later = (world, ms = 1000) => (world.now = new Date(world.now.getTime() + ms));
const condition = (world, name) => world.status().conditions.find(({ type }) => type === name);
const question = (world) => gateQuestions(world.snapshot().view.pools[0]);

describe('a request', () => {
  it('drains and reboots each node once, and then nothing is written', () => {
    const world = asked();
    expect([world.reconcile(), world.report('n1'), world.node('n1').cordoned]).toEqual([
      ['n1'],
      undefined,
      true,
    ]);
    expect(world.status()).toMatchObject({ updatedMachineCount: 0, reboots: { request: 'may', pending: 3 } });
    expect(rebooted(world)).toEqual(['n1', 'n2', 'n3']);
    expect([world.ready().status, world.plan(), condition(world, 'RebootPending')]).toEqual([
      'True',
      [],
      undefined,
    ]);
    world.order('reboot', 'june');
    expect(rebooted(world)).toEqual(['n1', 'n2', 'n3']);
  });

  it('spares the nodes that come later, by adoption or from another pool', () => {
    const world = asked({}, { paused: true });
    world.addPool('infra', {}, ['i1']);
    world.adopt(world.add('n4'), 'A');
    world.reconcile();
    world.status();
    world.adopt(world.add('n5'), 'A');
    world.label('i1', { pool: 'worker' });
    expect(world.ready().message).toBe('The pool is paused, with 3 nodes to reboot');
    world.edit({ paused: false });
    expect(rebooted(world)).toEqual(['n1', 'n2', 'n3']);
  });

  it.each([REBOOT, RESTART])('shares one reboot with a pending change', (cost) => {
    const world = asked();
    world.cost = cost;
    world.retarget('B');
    expect([rebooted(world), world.status().configuration.name]).toEqual([['n1', 'n2', 'n3'], 'B']);
  });

  it('is served by an update that is granted after it, and not by an earlier one', () => {
    const world = pool({}, { maxUnavailable: 2 });
    world.cost = REBOOT;
    world.retarget('B');
    world.reconcile();
    world.prepare('n1', REBOOT);
    world.order('reboot', 'may');
    world.finish('n2', REBOOT);
    world.end('n1');
    expect(rebooted(world).sort()).toEqual(['n1', 'n3']);
  });

  it('ends its drain when it is withdrawn, and repeats no reboot when it is put back', () => {
    const world = asked();
    world.reconcile();
    world.finish('n1');
    world.reconcile();
    world.report('n2');
    world.order('reboot', null);
    expect([world.reconcile(), world.node('n2').cordoned, world.ready().status]).toEqual([[], false, 'True']);
    world.order('reboot', 'may');
    expect(rebooted(world)).toEqual(['n2', 'n3']);
  });

  it('is not repeated for a node that lost contact after its reboot', () => {
    const world = asked();
    world.reconcile();
    world.prepare('n1');
    world.end('n1', 'Unconfirmed');
    expect(rebooted(world)).toEqual(['n2', 'n3']);
  });

  it('is still owed by a node whose agent was killed before it, and stops no pool', () => {
    const world = asked();
    world.reconcile();
    world.prepare('n1');
    world.end('n1', 'Interrupted');
    expect(rebooted(world)).toEqual(['n1', 'n2', 'n3']);
  });

  it('waits for a held node, and says so', () => {
    const world = asked();
    world.patch('n1', { metadata: { annotations: { 'hostkeel.dev/hold': 'true' } } });
    expect([rebooted(world), world.ready().reason]).toEqual([['n2', 'n3'], 'Held']);
    const { conditions } = machineConfigNodeStatus(world.node('n1'), { metadata: {} }, world.now);
    expect(conditions[0]).toMatchObject({ type: 'Updated', status: 'False', reason: 'RebootPending' });
  });

  it.each([
    ['retry', 'again', ['n1', 'n2', 'n3']],
    ['reboot', null, []],
  ])('stops at a node that fails, until %s is %s', (order, value, rest) => {
    const world = asked();
    world.reconcile();
    world.prepare('n1');
    world.end('n1', 'RolledBack', 'kubelet.service is failed');
    expect([world.reconcile(), world.ready().message]).toEqual([
      [],
      expect.stringContaining('n1 failed its reboot'),
    ]);
    world.order(order, value);
    expect([rebooted(world), world.ready().status]).toEqual([rest, 'True']);
  });
});

describe('a sentinel', () => {
  it('reboots the longest-waiting node first', () => {
    const world = pool();
    for (const name of ['n3', 'n1', 'n2']) {
      later(world);
      world.sentinel(name);
    }
    expect(rebooted(world)).toEqual(['n3', 'n1', 'n2']);
  });

  it('does nothing unless the policy turns it on', () => {
    const world = pool({ reboots: undefined });
    world.sentinel('n1');
    expect([world.reconcile(), world.ready().status]).toEqual([[], 'True']);
  });

  it('ends the drain when it goes away', () => {
    const world = pool();
    world.sentinel('n1');
    world.reconcile();
    world.report('n1');
    world.sentinel('n1', false);
    expect([world.reconcile(), world.node('n1').cordoned]).toEqual([[], false]);
  });

  it('is reported if it survives, and asks again only after it has gone', () => {
    const world = pool();
    world.sentinel('n1');
    world.reconcile();
    world.prepare('n1');
    const before = world.node('n1');
    world.end('n1');
    world.sentinel('n1');
    expect(nodeHappenings(before, world.node('n1')).map(({ reason }) => reason)).toContain('SentinelStuck');
    expect([world.reconcile(), condition(world, 'SentinelStuck').status]).toEqual([[], 'True']);
    world.sentinel('n1', false);
    world.sentinel('n1');
    expect(rebooted(world)).toEqual(['n1']);
  });

  it('stops the pool after a failed reboot, though that has removed it', () => {
    const world = pool();
    for (const name of ['n1', 'n2']) world.sentinel(name);
    world.reconcile();
    world.prepare('n1');
    world.sentinel('n1', false);
    world.end('n1', 'RolledBack');
    expect([world.reconcile(), world.ready().reason]).toEqual([[], 'NodeDegraded']);
    world.order('retry', 'again');
    expect([rebooted(world), world.ready().status]).toEqual([['n2'], 'True']);
  });

  it('joins the drain during which it appears', () => {
    const world = pool();
    world.cost = DRAIN;
    world.retarget('B');
    world.reconcile();
    world.report('n1');
    world.sentinel('n1');
    world.drain('n1');
    expect(world.report('n1')).toEqual(REBOOT.actions);
  });

  it.each([
    [[], REBOOT.actions],
    [[{ reason: 'AwaitingApproval', message: '' }], NOTHING.actions],
  ])('keeps the drain of the update that made it, if the gates allow', (verdicts, actions) => {
    const world = pool();
    world.cost = DRAIN;
    world.rebootVerdicts = verdicts;
    world.retarget('B');
    world.reconcile();
    world.prepare('n1');
    world.sentinel('n1');
    world.end('n1');
    expect([world.reconcile(), world.node('n1')]).toMatchObject([['n1'], { current: 'B', cordoned: true }]);
    expect(world.report('n1', NOTHING)).toEqual(actions);
    world.end('n1');
    expect([world.reconcile(), world.node('n1').cordoned]).toEqual([['n2'], false]);
  });

  it.each(['run/x', '/run/../x', '/run/', '/run/a\nb'])('may not be %j', (sentinelPath) => {
    expect(policyProblems({ reboots: { sentinel: true, sentinelPath } }, () => [])).toEqual([
      expect.stringContaining('spec.reboots.sentinelPath is no plain absolute path'),
    ]);
  });
});

describe('the gates', () => {
  it('are asked about the reboots as about a config that nothing has proved', () => {
    const world = asked();
    world.order('approved', 'A');
    world.reconcile();
    later(world);
    world.finish('n1');
    const nodes = [{ updatedAt: world.now }, { updatedAt: undefined }, { updatedAt: undefined }];
    expect(question(world)).toMatchObject([{ reboot: true, proven: false, approved: false, nodes }]);
    world.order('reboot-approved', 'may');
    expect(question(world)).toMatchObject([{ approved: true }]);
    world.order('reboot', 'june');
    expect(question(world)).toMatchObject([{ approved: false, nodes: [{ updatedAt: undefined }, {}, {}] }]);
  });

  it("take a host that has just rebooted for the next sentinel's canary, and not last month's", () => {
    const world = pool();
    world.sentinel('n1');
    rebooted(world);
    const canary = (ms) => {
      world.sentinel('n2', false);
      later(world, ms);
      world.sentinel('n2');
      return question(world)[0].nodes[0].updatedAt;
    };
    expect([canary(60_000), canary(30 * 86_400_000)]).toEqual([new Date(0), undefined]);
  });

  it('keep to a canary step', () => {
    const world = asked({}, { maxUnavailable: 3 });
    world.rebootVerdicts = [{ reason: 'Soaking', message: 'Soaking', upTo: 1 }];
    expect([rebooted(world), world.ready().message]).toEqual([
      ['n1'],
      'Soaking. There are 2 nodes to reboot',
    ]);
  });

  it('end the drain when the window closes, even in a pinned pool', () => {
    const world = asked();
    world.order('pin', JSON.stringify({ config: 'A', from: 'B' }));
    world.reconcile();
    world.report('n1');
    world.verdicts = [CLOSED];
    expect([world.reconcile(), world.node('n1').cordoned, world.ready().reason]).toEqual([
      [],
      false,
      'OutsideWindow',
    ]);
  });

  it('hold the reboots for maxDisruption, and not a cheap change', () => {
    const world = asked({ maxDisruption: 'Drain' });
    world.cost = RESTART;
    world.retarget('B');
    expect([rebooted(world), world.ready().reason, world.status().configuration.name]).toEqual([
      [],
      'MaxDisruption',
      'B',
    ]);
    world.order('reboot-approved', 'may');
    expect(rebooted(world)).toEqual(['n1', 'n2', 'n3']);
  });

  it('let a rollback go first, with no reboot added', () => {
    const world = pool();
    world.cost = RESTART;
    world.retarget('B');
    world.cordon('n1');
    world.edit({ maxUnavailable: 2 });
    world.reconcile();
    world.finish('n2');
    world.cordon('n1', false);
    world.retarget('A');
    world.order('reboot', 'may');
    expect([world.reconcile(), world.report('n2')]).toEqual([['n2'], RESTART.actions]);
    world.end('n2');
    expect(rebooted(world)).toEqual(['n1', 'n2', 'n3']);
  });
});

it('takes an earlier request that is put back for none', () => {
  const world = asked();
  expect(rebooted(world)).toHaveLength(3);
  world.order('reboot', 'june');
  expect(rebooted(world)).toHaveLength(3);
  world.order('reboot', 'may');
  expect([rebooted(world), world.ready().status]).toEqual([[], 'True']);
});

it('ends a round of sentinels, with its approval, though a held node still waits', () => {
  const world = pool();
  world.patch('n1', { metadata: { annotations: { 'hostkeel.dev/hold': 'true' } } });
  for (const name of ['n1', 'n2']) world.sentinel(name);
  const { round } = world.status().reboots;
  expect(rebooted(world)).toEqual(['n2']);
  later(world);
  world.sentinel('n3');
  expect(world.status().reboots.round).not.toBe(round);
});

it('lets a change with no drain pass the nodes that wait their turn to reboot', () => {
  const world = asked({ maxUnavailableWithoutDrain: 3 });
  world.retarget('B');
  world.reconcile();
  expect(world.ledger.spec.slots.map(({ budget }) => budget)).toEqual(['Drain', 'NoDrain', 'NoDrain']);
  expect(rebooted(world)).toEqual(['n1', 'n2', 'n3']);
});
