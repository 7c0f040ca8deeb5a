import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { renderPool } from '@hostkeel/render';
import { onObserved } from '../../src/index.js';
import { World } from '../world.js';

// Adds the cluster objects of a release, and overwrites none. See "Stored data" in docs/contributing.md.

const GROUP = 'machineconfiguration.openshift.io';
const SOURCE = {
  apiVersion: `${GROUP}/v1`,
  kind: 'MachineConfig',
  metadata: {
    name: '50-stored',
    labels: { [`${GROUP}/role`]: 'worker' },
    annotations: { 'hostkeel.dev/on-delete': 'keep' },
  },
  spec: {
    config: {
      ignition: { version: '3.5.0' },
      storage: {
        files: [{ path: '/etc/a', mode: 0o600, overwrite: true, contents: { source: 'data:,%C3%A9' } }],
      },
      systemd: {
        units: [{ name: 'a.service', enabled: false, contents: '[Service]\nExecStart=/bin/true\n' }],
      },
    },
  },
};

it('records the objects of a rollout', () => {
  const release = process.env.HOSTKEEL_RECORD;
  expect(release).toMatch(/^[\w.]+$/);
  const nodes = ['Committed', 'Granted', 'Draining', 'Assigned', 'waiting'];
  const world = new World({ maxUnavailable: 4 }, nodes.slice(0, 4));
  world.retarget('B');
  world.reconcile();
  world.prepare('Committed');
  world.prepare('Granted');
  world.report('Draining');
  world.end('Committed');
  world.adopt(world.add('waiting'), 'A');
  const observed = {
    drift: [{ path: '/etc/a', problem: 'is missing' }],
    driftCount: 1,
    held: false,
    unmet: ['unmet'],
  };
  world.patch('waiting', onObserved(world.node('waiting'), observed));
  const { rendered } = renderPool('worker', [SOURCE]);
  expect(rendered).toBeDefined();
  const stored = {
    source: SOURCE,
    rendered,
    ledger: { spec: world.ledger.spec },
    nodes: nodes.map((name) => ({ object: world.objects.get(name), view: world.node(name) })),
  };
  writeFileSync(join(__dirname, `fixtures/${release}.json`), `${JSON.stringify(stored, null, 1)}\n`, {
    flag: 'wx',
  });
});
