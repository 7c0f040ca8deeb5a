import { baselineRow } from './baselines.js';

const baseline = (generation) => ({
  metadata: { name: 'release', generation },
  spec: {},
  status: {
    observedGeneration: 1,
    conditions: [
      { type: 'Ready', status: 'True' },
      { type: 'Upgradeable', status: 'False', message: 'app is modified' },
    ],
    sccs: [
      { name: 'app', state: 'Modified', modifiedFields: [{ field: 'a', desired: '1', live: '"\u202e"' }] },
    ],
  },
});

it('gives the modified fields, and what blocks an upgrade', () => {
  expect(baselineRow(baseline(1) as never)).toEqual({
    name: 'release',
    mode: 'VolumesOnly',
    ready: true,
    upgradeable: false,
    message: 'app is modified',
    sccs: [{ name: 'app', state: 'Modified', fields: [{ field: 'a', desired: '1', live: '"\\u202e"' }] }],
  });
});

it('says when the status is from before the latest edit', () => {
  expect(baselineRow(baseline(2) as never).message).toContain('Waiting for scc-reconciler');
});
