import { Nodes } from '@hostkeel/api';
import { describeWith, eventually } from '@hostkeel/testing';
import { files, machineConfig, RESTART_APP, useLab } from '../test/lab.js';

jest.setTimeout(120_000);

const Pods = { group: '', version: 'v1', kind: 'Pod', plural: 'pods' };
const selector = { matchLabels: { app: 'cart' } };
const template = (labels, annotations) => ({
  metadata: { labels, annotations },
  spec: {
    containers: [{ name: 'main', image: 'none' }],
    topologySpreadConstraints: [
      {
        maxSkew: 1,
        topologyKey: 'kubernetes.io/hostname',
        whenUnsatisfiable: 'ScheduleAnyway',
        labelSelector: { matchLabels: labels },
      },
    ],
  },
});
const cart = (annotations) => ({
  apiVersion: 'apps/v1',
  kind: 'ReplicaSet',
  metadata: { name: 'cart', namespace: 'default' },
  spec: { replicas: 3, selector, template: template(selector.matchLabels, annotations) },
});
const budget = (maxUnavailable) => ({
  apiVersion: 'policy/v1',
  kind: 'PodDisruptionBudget',
  metadata: { name: 'cart-budget', namespace: 'default' },
  spec: { maxUnavailable, selector },
});
const LOGS = {
  apiVersion: 'apps/v1',
  kind: 'DaemonSet',
  metadata: { name: 'logs', namespace: 'default' },
  spec: { selector: { matchLabels: { app: 'logs' } }, template: template({ app: 'logs' }) },
};

describeWith(['kubernetes', 'redis'], 'draining, with real pods and budgets', () => {
  const lab = useLab(2, {}, { pods: true });
  const pods = (app) => lab.kube.list(Pods, { namespace: 'default', labelSelector: `app=${app}` });
  const uids = async (app) => (await pods(app)).map(({ metadata }) => metadata.uid).sort();
  const node = (name) => lab.kube.get(Nodes, name);
  const blocked = expect.stringMatching(
    /^node-\d (is|has been) draining.*default\/cart-\w+.*PodDisruptionBudget default\/cart-budget/,
  );
  const sources = [];

  async function add(name, path = `/etc/${name}`) {
    sources.push(name);
    await lab.apply(machineConfig(name, files({ [path]: name })));
    await lab.rendered(sources);
  }

  async function allow(maxUnavailable) {
    await lab.apply(budget(maxUnavailable));
    const allowed = () =>
      lab.kubectl(
        'get',
        'pdb',
        'cart-budget',
        '-o',
        'jsonpath={.status.currentHealthy}/{.status.disruptionsAllowed}',
      );
    await eventually(async () => expect(await allowed()).toBe(`3/${maxUnavailable}`));
  }

  beforeAll(async () => {
    await lab.apply(cart(), LOGS, RESTART_APP);
    await allow(0);
    await eventually(async () => expect(await pods('logs')).toHaveLength(2));
  });

  it('drains nothing for a change that only restarts a service', async () => {
    const before = await uids('cart');
    await add('10-app', '/etc/app/a');
    await lab.converged(sources);
    expect([await uids('cart'), lab.takeDisruption().cordonOrder]).toEqual([before, []]);
    expect(lab.readAll('var/lib/hostkeel/recorded/actions.log')).toEqual(
      Array(2).fill('restart app.service\n'),
    );
  });

  it('names the pod and the budget that block it, across a restart, and resumes when they allow', async () => {
    const [before, daemons] = [await uids('cart'), await uids('logs')];
    await lab.govern({ drain: { timeout: '3s' } });
    await add('20-blocked');
    const { status } = await lab.condition('Stalled', { reason: 'DrainTimeout', message: blocked });
    const [name] = /node-\d/.exec(status.conditions.find(({ type }) => type === 'Stalled').message);
    const { metadata, spec } = await node(name);
    expect([spec.unschedulable, metadata.annotations['karpenter.sh/do-not-disrupt']]).toEqual([true, 'true']);
    expect(spec.taints).toContainEqual({ key: 'UpdateInProgress', effect: 'PreferNoSchedule' });
    const started = async () =>
      JSON.parse((await node(name)).metadata.annotations['hostkeel.dev/update']).drain.started;
    const since = await started();
    await lab.cluster.process('policy-service').stop('SIGTERM');
    await lab.cluster.process('policy-service').start();
    expect([await started(), await uids('cart'), lab.read(name, 'etc/20-blocked')]).toEqual([
      since,
      before,
      undefined,
    ]);

    await lab.govern({});
    await lab.apply(budget(1));
    await lab.converged(sources);
    expect((await uids('cart')).filter((uid) => before.includes(uid))).toEqual([]);
    expect([await uids('logs'), lab.reboots(), lab.takeDisruption().mostAtOnce]).toEqual([
      daemons,
      [1, 1],
      1,
    ]);
    for (const each of await lab.kube.list(Nodes)) {
      expect([
        each.spec.unschedulable,
        each.spec.taints,
        each.metadata.annotations['karpenter.sh/do-not-disrupt'],
      ]).toEqual(Array(3).fill(undefined));
    }
  });

  it('cancels the drain when the change is withdrawn', async () => {
    await allow(0);
    const before = await uids('cart');
    await add('30-withdrawn');
    await lab.condition('Reconciling', { reason: 'Draining', message: blocked });
    await lab.kubectl('delete', 'mc', sources.pop());
    await lab.converged(sources);
    expect(await uids('cart')).toEqual(before);
    expect(await lab.kubectl('get', 'nodes')).not.toContain('SchedulingDisabled');
  });

  it('deletes pods past their budget only when told to', async () => {
    await lab.govern({ drain: { timeout: '1s', onTimeout: 'Force' } });
    await add('40-forced');
    await lab.converged(sources);
    expect(lab.readAll('etc/40-forced')).toEqual(['40-forced', '40-forced']);
  });

  it('holds the next node until the evicted workload is ready again', async () => {
    await lab.kubectl('delete', 'pdb', 'cart-budget');
    await lab.kubectl('delete', 'replicaset', 'cart');
    await eventually(async () => expect(await pods('cart')).toEqual([]));
    await lab.apply(cart({ 'hostkeel.dev/simulate': 'not-ready' }));
    await eventually(async () =>
      expect(new Set((await pods('cart')).map(({ spec }) => spec.nodeName))).toEqual(
        new Set(lab.cluster.nodes),
      ),
    );
    await lab.govern({ waitForWorkloads: true });
    await add('50-workloads');
    await lab.condition('Reconciling', {
      reason: 'WorkloadsNotReady',
      message: expect.stringContaining('ReplicaSet default/cart has 0 of 3'),
    });
    expect(lab.readAll('etc/50-workloads').filter(Boolean)).toHaveLength(1);

    await lab.apply(cart());
    await lab.kubectl('annotate', 'pods', '-l', 'app=cart', 'hostkeel.dev/simulate-');
    await lab.converged(sources);
  });

  it('waits for a ReplicationController and a StatefulSet in the same way', async () => {
    const workload = (apiVersion, kind, app, selector) => {
      const pod = template({ app }, { 'hostkeel.dev/simulate': 'not-ready' });
      pod.spec.topologySpreadConstraints[0].whenUnsatisfiable = 'DoNotSchedule';
      const policy = kind === 'StatefulSet' && { podManagementPolicy: 'Parallel' };
      return {
        apiVersion,
        kind,
        metadata: { name: app },
        spec: { replicas: 2, selector, template: pod, ...policy },
      };
    };
    await lab.apply(
      workload('v1', 'ReplicationController', 'old', { app: 'old' }),
      workload('apps/v1', 'StatefulSet', 'db', { matchLabels: { app: 'db' } }),
    );
    await eventually(async () => {
      const both = [...(await pods('old')), ...(await pods('db'))];
      expect(both.filter(({ spec }) => spec.nodeName)).toHaveLength(4);
    });
    await add('60-kinds');
    for (const [kind, name] of [
      ['ReplicationController', 'old'],
      ['StatefulSet', 'db'],
    ]) {
      await lab.condition('Reconciling', {
        message: expect.stringContaining(`${kind} default/${name} has 0 of 2`),
      });
      await lab.kubectl('delete', kind, name, '--wait=false');
    }
    await lab.converged(sources);
  });

  it('stops reporting on a node that leaves every pool', async () => {
    await lab.kubectl('label', '--overwrite', 'node/node-2', 'kubernetes.io/os=windows');
    await eventually(async () =>
      expect(await lab.kubectl('get', 'machineconfignodes')).not.toContain('node-2'),
    );
  });
});
