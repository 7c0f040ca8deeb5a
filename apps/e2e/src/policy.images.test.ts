import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { Nodes } from '@hostkeel/api';
import { startPrometheus } from '@hostkeel/local-cluster';
import { describeWith, eventually, scratchDirectory } from '@hostkeel/testing';
import { files, machineConfig, RESTART_APP, rolloutPolicy, useLab } from '../test/lab.js';

jest.setTimeout(120_000);

function closedWindow() {
  const hour = (offset) => `${String((new Date().getUTCHours() + offset) % 24).padStart(2, '0')}:00`;
  return [{ start: hour(6), end: hour(7) }];
}

describeWith(
  ['kubernetes', 'redis', 'prometheus'],
  'a RolloutPolicy, under two replicas of policy-service',
  () => {
    const lab = useLab(4, { HOSTKEEL_SETTLE_MS: '1500' }, { replicas: { 'policy-service': 2 } });
    const count = (path) => lab.readAll(path).filter(Boolean).length;
    const actions = () => lab.readAll('var/lib/hostkeel/recorded/actions.log').map((log = '') => log);
    const failApp = (...nodes) => {
      for (const node of lab.cluster.nodes) {
        writeFileSync(
          join(lab.cluster.hostRoot(node), 'var/lib/hostkeel/recorded/failing'),
          nodes.includes(node) ? 'app.service\n' : '',
        );
      }
    };
    const app = (text) => machineConfig('50-app', files({ '/etc/app/a': text }));

    async function change(text) {
      const before = await lab.target();
      await lab.apply(app(text));
      await eventually(async () => expect(await lab.target()).not.toBe(before));
    }

    const everywhere = (text) =>
      eventually(() => expect(lab.readAll('etc/app/a')).toEqual(lab.cluster.nodes.map(() => text))).then(() =>
        lab.converged(['50-app']),
      );

    it('costs each node one reboot for 30 configs applied at once, and keeps the budget', async () => {
      await lab.govern({ maxUnavailable: 2 });
      const names = Array.from({ length: 30 }, (_, index) => `config-${String(index).padStart(2, '0')}`);
      await lab.apply(...names.map((name) => machineConfig(name, files({ [`/etc/${name}`]: name }))));
      await lab.converged(names);
      expect([lab.reboots(), lab.takeDisruption().mostAtOnce]).toEqual([[1, 1, 1, 1], 2]);

      await lab.govern({ maxUnavailable: 1 });
      await lab.kubectl('delete', 'mc', '--wait=false', ...names);
      await eventually(() => expect(count('etc/config-00')).toBeLessThan(4));
      await lab.cluster.process('policy-service').stop('SIGKILL');
      await lab.cluster.process('policy-service').start();
      await lab.converged([]);
      expect([lab.reboots(), lab.takeDisruption().mostAtOnce]).toEqual([[2, 2, 2, 2], 1]);
    });

    it('soaks a canary before the rest go', async () => {
      await lab.apply(RESTART_APP);
      await lab.govern({ maxUnavailableWithoutDrain: '100%', canary: [{ nodes: 1, soak: '1h' }] });
      await change('one');
      await lab.condition('Reconciling', {
        reason: 'Soaking',
        message: expect.stringMatching(/^Canary step 1 of 1 soaks until/),
      });
      expect(count('etc/app/a')).toBe(1);
      await lab.govern({ maxUnavailableWithoutDrain: '100%', canary: [{ nodes: 1, soak: '1s' }] });
      await everywhere('one');
    });

    it('stops at a failing canary with one node touched, and rolls back when told to', async () => {
      const before = actions();
      const touched = () => actions().filter((log, index) => log !== before[index]).length;
      const policy = { maxUnavailableWithoutDrain: '100%', canary: [{ nodes: 1 }] };
      await lab.govern(policy);
      failApp(...lab.cluster.nodes);
      await change('bad');
      await lab.condition('Stalled', {
        reason: 'NodeDegraded',
        message: expect.stringMatching(/^node-\d rolled back .*app.service/),
      });
      expect([touched(), lab.readAll('etc/app/a')]).toEqual([1, Array(4).fill('one')]);

      await lab.govern({ ...policy, onFailure: 'Rollback' });
      const { status } = await lab.condition('Stalled', {
        reason: 'RolledBack',
        message: expect.stringContaining('app.service'),
      });
      expect([touched(), status.readyMachineCount, status.degradedMachineCount]).toEqual([1, 4, 0]);
    });

    it('rolls back the nodes that had already taken a config when a later one fails', async () => {
      await lab.govern({ onFailure: 'Rollback' });
      failApp('node-4');
      const before = actions();
      await change('fails late');
      await lab.condition('Stalled', {
        reason: 'RolledBack',
        message: expect.stringContaining('node-4 rolled back'),
      });
      expect(lab.readAll('etc/app/a')).toEqual(Array(4).fill('one'));
      expect(actions().filter((log, index) => log !== before[index]).length).toBeGreaterThan(1);
    });

    it('heals unaided when a bad config is deleted, even with the window closed', async () => {
      await lab.govern({});
      await lab.apply(app('one'));
      await lab.converged(['50-app']);
      await lab.apply(machineConfig('60-bad', files({ '/etc/app/bad': 'bad' })));
      await lab.condition('Stalled', { reason: 'NodeDegraded' });
      expect(count('etc/app/bad')).toBeGreaterThan(0);

      await lab.govern({ windows: closedWindow(), requireApproval: true });
      await lab.kubectl('delete', 'mc', '60-bad');
      await lab.converged(['50-app']);
      expect(count('etc/app/bad')).toBe(0);
      failApp();
    });

    it('configures and releases a tainted new node while the pool waits for its window', async () => {
      await lab.govern({ windows: closedWindow() });
      await change('two');
      await lab.condition('Reconciling', {
        reason: 'OutsideWindow',
        message: expect.stringMatching(/opens on \w{3} \d{4}-/),
      });
      lab.takeDisruption();
      await lab.cluster.addNode('node-5', {
        taints: [{ key: 'hostkeel.dev/unconfigured', effect: 'NoSchedule' }],
      });
      await eventually(async () =>
        expect((await lab.kube.get(Nodes, 'node-5')).spec.taints ?? []).toEqual([]),
      );
      expect([lab.readAll('etc/app/a'), lab.takeDisruption().cordonOrder]).toEqual([
        Array(5).fill('one'),
        [],
      ]);
      await lab.govern({});
      await everywhere('two');
    });

    it('holds while Prometheus finds harm or cannot be reached', async () => {
      let errors = 1;
      const exporter = createServer((_, response) => response.end(`app_errors ${errors}\n`));
      await once(exporter.listen(0, '127.0.0.1'), 'listening');
      const prometheus = await startPrometheus(scratchDirectory('prometheus'), {
        scrape: [`127.0.0.1:${exporter.address().port}`],
      });
      try {
        await lab.govern({
          prometheus: { url: prometheus.url, query: 'app_errors > 0 or absent(app_errors)' },
        });
        await change('three');
        await lab.condition('Reconciling', {
          reason: 'Prometheus',
          message: expect.stringContaining('app_errors'),
        });
        await prometheus.stop();
        errors = 0;
        await lab.condition('Reconciling', { reason: 'PrometheusFailed' });
        expect(lab.readAll('etc/app/a')).toEqual(Array(5).fill('two'));
        await prometheus.start();
        await everywhere('three');
      } finally {
        await prometheus.stop();
        exporter.close();
      }
    });

    it('gives agents its drift setting', async () => {
      await lab.govern({ drift: { repair: true } });
      writeFileSync(join(lab.cluster.hostRoot('node-2'), 'etc/app/a'), 'by hand');
      await eventually(() => expect(lab.read('node-2', 'etc/app/a')).toBe('three'));
    });

    it('names bad input in status, while other pools carry on', async () => {
      await lab.govern({ windows: [{ start: '25:00', end: '04:00' }] });
      await change('four');
      await lab.condition('Stalled', {
        reason: 'InvalidPolicy',
        message: expect.stringMatching(/^RolloutPolicy workers: spec.windows\[0\].start is "25:00"/),
      });
      await lab.cluster.addNode('control-1', { labels: { 'node-role.kubernetes.io/control-plane': '' } });
      await lab.apply(machineConfig('50-master', files({ '/etc/app/master': 'yes' }), 'master'));
      await eventually(() => expect(lab.read('control-1', 'etc/app/master')).toBe('yes'));

      await lab.apply(rolloutPolicy({}, 'second'));
      await lab.condition('Stalled', {
        reason: 'SeveralPolicies',
        message: expect.stringContaining('second and workers'),
      });
      await eventually(async () =>
        expect(await lab.kubectl('get', 'rolloutpolicy', 'second')).toMatch(/\["worker"\] +False/),
      );
      expect(lab.read('node-1', 'etc/app/a')).toBe('three');
    });
  },
);
