import { nodeRow } from './rows.js';

const [t0, t1, t2, t3] = [0, 1, 2, 3].map((second) => new Date(second * 1000).toISOString());
const RESTING = {
  name: 'n',
  labels: {},
  installation: 'this',
  current: 'B',
  desired: 'B',
  state: 'Done',
  reason: '',
};
const rowOf = (fields, membership = { pool: 'worker' }) =>
  nodeRow({ ...RESTING, ...fields }, membership, 'B', new Date(t3));
const updating = (update, fields) => ({
  state: 'Working',
  update: { config: 'B', started: t0, ...update },
  ...fields,
});
const disruption = { drain: true, actions: [{ type: 'Reboot' }] };

it.each([
  [{}, 'updated'],
  [{ current: 'A', desired: 'A' }, 'waiting'],
  [{ reboots: { since: t0 } }, 'waiting'],
  [{ observed: { driftCount: 1, drift: [{ path: '/a', problem: 'is gone' }] } }, 'drifted'],
  [{ current: 'A', observed: { driftCount: 1, drift: [] } }, 'drifted'],
  [{ hold: '' }, 'held'],
  [{ installation: undefined }, 'away'],
  [{ silentSince: t0 }, 'away'],
  [{ cordoned: true }, 'away'],
  [updating({ phase: 'Granted' }, { unhealthy: 'is not Ready' }), 'updating'],
  [updating({ phase: 'Draining' }, { cordoned: true }), 'draining'],
  [updating({ phase: 'Assigned' }, { state: 'Unreconcilable' }), 'failed'],
])('shows the node %j as %s', (fields, state) => expect(rowOf(fields).state).toBe(state));

it('names the pools that contest a node', () => {
  expect(rowOf({}, { contested: ['a', 'b'] })).toMatchObject({
    state: 'unmanaged',
    message: expect.stringContaining('a and b'),
  });
});

it.each([
  [{ phase: 'Assigned' }, [['prepare', 'running', t0, undefined]]],
  [{ phase: 'Deferred', ended: t1 }, [['prepare', 'stopped', t0, t1]]],
  [
    { phase: 'RolledBack', disruption, drain: { started: t1 }, granted: t2, ended: t3 },
    [
      ['prepare', 'done', t0, t1],
      ['drain', 'done', t1, t2],
      ['apply', 'failed', t2, t3],
    ],
  ],
  [
    { phase: 'RolledBack', disruption, drain: { started: t1 }, ended: t3 },
    [
      ['prepare', 'done', t0, t1],
      ['drain', 'failed', t1, t3],
    ],
  ],
  [
    { phase: 'Committed', ended: t3 },
    [
      ['prepare', 'done', t0, t0],
      ['apply', 'done', t0, t3],
    ],
  ],
])('gives the steps of the update %j', (update, steps) => {
  const found = rowOf(updating(update)).update.steps;
  expect(found.map(({ name, outcome, started, ended }) => [name, outcome, started, ended])).toEqual(steps);
});
