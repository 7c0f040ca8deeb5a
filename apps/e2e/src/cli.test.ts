import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { MachineConfigPools, MachineConfigs, Nodes, pinOf, RolloutPolicies } from '@hostkeel/api';
import { describeWith, eventually, scratchDirectory } from '@hostkeel/testing';
import { admissionCases } from '../test/admission-cases.js';
import { doctorCases } from '../test/doctor-cases.js';
import { files, machineConfig, useLab } from '../test/lab.js';

const app = (text, extra) => machineConfig('50-app', files({ '/etc/app': text }, extra));
const refused = (text) => app(text, { user: { name: 'nobody-here' } });
const policy = (spec) => ({
  apiVersion: 'hostkeel.dev/v1alpha1',
  kind: 'RolloutPolicy',
  metadata: { name: 'careful' },
  spec: { pools: ['worker'], ...spec },
});
const hash = (config) => config.slice(-32, -24);
const hoursAhead = (hours) => new Date(Date.now() + hours * 3_600_000).toISOString().slice(11, 16);

function fileOf(...objects) {
  const path = join(scratchDirectory('cli'), 'new.yaml');
  writeFileSync(path, objects.map((object) => JSON.stringify(object, null, 2)).join('\n---\n'));
  return path;
}

describeWith(['kubernetes', 'redis'], 'the hostkeel command, on a cluster', () => {
  const lab = useLab(2, {}, { admission: true });
  const rollout = (verb, ...flags) => lab.hostkeel('rollout', verb, 'worker', ...flags);
  const follow = () => rollout('status', '--timeout', '30');
  const said = (text) => ({ code: 0, stderr: '', stdout: expect.stringContaining(text) });
  const failed = (text) => ({ code: 1, stderr: expect.stringContaining(text) });
  const planned = async (...flags) => {
    const result = await lab.hostkeel('plan', '-o', 'json', ...flags);
    expect(result).toMatchObject({ code: 0 });
    return JSON.parse(result.stdout).pools;
  };
  const versions = async () => {
    const lists = await Promise.all(
      [MachineConfigs, MachineConfigPools, RolloutPolicies].map((kind) => lab.kube.list(kind)),
    );
    const nodes = (await lab.kube.list(Nodes)).map(({ metadata, spec }) => [metadata.annotations, spec]);
    return [nodes, lists.flat().map(({ metadata }) => metadata.resourceVersion)];
  };
  let good;

  it('plans what the rollout then does, and changes no object', async () => {
    await lab.converged([]);
    await lab.condition('Ready', { status: 'True' }, 'master');
    const before = await versions();
    const [plan, ...others] = await planned('-f', fileOf(app('one')));
    expect(await versions()).toEqual(before);
    expect(others).toEqual([]);
    expect(plan).toMatchObject({
      name: 'worker',
      drain: true,
      actions: [{ type: 'Reboot' }],
      changes: [{ kind: 'file', name: '/etc/app', change: 'added', source: '50-app' }],
      nodes: { total: 2, rebooted: 2, atOnce: 1 },
      blockingBudgets: [],
    });

    lab.takeDisruption();
    await lab.apply(app('one'));
    expect(await follow()).toMatchObject(said('2 of 2 nodes updated'));
    good = await lab.target();
    expect(good).toBe(plan.to);
    expect(lab.reboots()).toEqual([1, 1]);
    expect(lab.takeDisruption().mostAtOnce).toBe(plan.nodes.atOnce);
  });

  it('previews a deletion, and places a mistake in its file', async () => {
    const deletion = await lab.hostkeel('plan', '--delete', '50-app');
    expect(deletion.stdout).toMatch(/- file +\/etc\/app +\(50-app\)[^]*2 nodes will reboot, 1 at a time/);
    const mistakes = fileOf(
      machineConfig('60-bad', files({ 'etc/a': '' })),
      policy({ windows: [{ start: '25:00', end: '01:00' }] }),
    );
    const { code, stderr } = await lab.hostkeel('plan', '-f', mistakes);
    expect(code).toBe(1);
    expect(stderr).toMatch(/new\.yaml:\d+:\d+: error at spec\.config\.storage\.files\[0\]\.path/);
    expect(stderr).toMatch(/new\.yaml:\d+:\d+: error at spec\.windows\[0\]\.start/);
    expect(await lab.hostkeel('rollout', 'pause', 'wroker')).toMatchObject(failed('did you mean "worker"?'));
  });

  it('gives a user with few rights a plan with a warning, and says what a write needs', async () => {
    await lab.kubectl('create', 'clusterrole', 'reader', '--verb=get,list', '--resource=mc,mcp');
    await lab.kubectl('create', 'serviceaccount', 'reader', '-n', 'default');
    await lab.kubectl(
      'create',
      'clusterrolebinding',
      'reader',
      '--clusterrole=reader',
      '--serviceaccount=default:reader',
    );
    const token = (await lab.kubectl('create', 'token', 'reader', '-n', 'default')).trim();
    const kubeconfig = join(scratchDirectory('reader'), 'kubeconfig');
    writeFileSync(kubeconfig, readFileSync(lab.cluster.kubeconfig));
    await lab.kubectl(
      'config',
      'set-credentials',
      'reader',
      `--token=${token}`,
      `--kubeconfig=${kubeconfig}`,
    );
    await lab.kubectl('config', 'set-context', '--current', '--user=reader', `--kubeconfig=${kubeconfig}`);
    await eventually(async () =>
      expect(await lab.hostkeel('plan', '-f', fileOf(app('two')), '--kubeconfig', kubeconfig)).toEqual({
        code: 0,
        stdout: expect.stringContaining('2 nodes will reboot'),
        stderr: expect.stringMatching(/warning: .*cannot list resource "nodes"/),
      }),
    );
    expect(
      await lab.hostkeel('explain', 'file', '/etc/app', '--pool', 'worker', '--kubeconfig', kubeconfig),
    ).toEqual({
      code: 0,
      stdout: expect.stringMatching(/\| one\n[^]*50-app\n +contents +3 bytes +wins[^]*drain, reboot/),
      stderr: expect.stringContaining("note: the cost ignores the pool's presets"),
    });
    expect(await rollout('pause', '--kubeconfig', kubeconfig)).toMatchObject(failed('cannot patch resource'));
  });

  it('fails on a stall', async () => {
    await lab.apply(refused('bad'));
    expect(await follow()).toMatchObject(failed('has stalled'));
  });

  it('explains the node that refused, and the one that waits behind it', async () => {
    const explain = async ({ metadata }) =>
      JSON.parse((await lab.hostkeel('explain', 'node', metadata.name, '-o', 'json')).stdout);
    await eventually(async () => {
      const all = await Promise.all((await lab.kube.list(Nodes)).map(explain));
      const stuck = all.find(({ reason }) => reason === 'Refused');
      expect(stuck?.state[0]).toContain('nobody-here');
      expect(all.find((each) => each !== stuck)).toMatchObject({
        pool: 'worker',
        reason: 'AwaitingTurn',
        next: [expect.stringContaining(`hostkeel explain node ${stuck.node}`)],
      });
    });
    expect(await lab.hostkeel('explain', 'node', 'ndoe-1')).toMatchObject(failed('did you mean "node-1"?'));
  });

  it('holds an undo while the bad config is applied again and again', async () => {
    expect(await rollout('undo', '--to', await lab.target('master'))).toMatchObject(
      failed('not a rendered config of pool worker'),
    );
    expect(await rollout('undo')).toMatchObject(said(`to rendered-worker-${hash(good)}`));
    for (const idle of ['01-idle', '02-idle', '03-idle']) {
      // A config that adds nothing makes config-renderer run again, to the same result.
      await lab.apply(refused('bad'), machineConfig(idle, {}));
      expect(await follow()).toMatchObject(said('is pinned to'));
      expect(await lab.target()).toBe(good);
    }
    expect(await planned('-f', fileOf(refused('bad')))).toMatchObject([
      { pin: 'holds', to: good, changes: [] },
    ]);
    expect((await rollout('history')).stdout).toMatch(
      new RegExp(`${hash(good)} +Completed .* target, pinned\\n\\w+ +RolledBack`),
    );
    expect(lab.reboots()).toEqual([1, 1]);
  });

  it('ends the pin on retry', async () => {
    expect(await rollout('retry')).toMatchObject(said('unpinned'));
    expect(await follow()).toMatchObject(failed('has stalled'));
    expect(await rollout('undo', '--to', hash(good))).toMatchObject(said('going back'));
    expect(await follow()).toMatchObject({ code: 0 });
  });

  it('ends the pin when the config changes, and takes a fix through pause, approval and a closed window', async () => {
    const careful = policy({
      requireApproval: true,
      windows: [{ start: hoursAhead(6), end: hoursAhead(7) }],
    });
    expect(await rollout('pause')).toMatchObject(said('paused'));
    const [plan] = await planned('-f', fileOf(app('two'), careful));
    expect(plan).toMatchObject({ pin: 'ends', from: good });
    expect(plan.holds.map(({ reason }) => reason)).toEqual(['Paused', 'AwaitingApproval', 'OutsideWindow']);

    await lab.apply(careful, app('two'));
    expect(await rollout('approve', '--config', hash(good))).toMatchObject(failed(`is ${plan.to}`));
    expect(pinOf(await lab.pool())).toBeUndefined();
    expect(await rollout('resume')).toMatchObject(said('resumed'));
    await lab.condition('Ready', { reason: expect.stringMatching(/AwaitingApproval|OutsideWindow/) });
    expect(await rollout('expedite')).toMatchObject(said('past windows and soak'));
    await lab.condition('Ready', { reason: 'AwaitingApproval' });
    expect(await rollout('status', '--timeout', '0.5')).toMatchObject(failed('the rollout goes on'));
    expect(await rollout('approve', '--config', hash(plan.to))).toMatchObject(said('approved'));
    expect(await follow()).toMatchObject({ code: 0 });
    expect(lab.readAll('etc/app')).toEqual(['two', 'two']);
    expect(await rollout('retry')).toMatchObject(said('nothing to do'));
    const { history } = JSON.parse((await rollout('history', '-o', 'json')).stdout);
    expect(history[0]).toMatchObject({ config: plan.to, result: 'Completed', target: true, pinned: false });

    // The approval and the haste end with their rollout, so they do not count if this config comes back.
    const marks = async () =>
      Object.keys((await lab.pool()).metadata.annotations).filter((key) => /approved|expedited/.test(key));
    expect(await marks()).toHaveLength(2);
    await lab.apply(app('three'));
    await eventually(async () => expect(await marks()).toEqual([]));
    await lab.apply(app('two'));
    await eventually(async () => expect(await lab.target()).toBe(plan.to));
  });

  it('names the budget that then blocks the drain, and reports no stale stall after a retry', async () => {
    const metadata = { name: 'cart', namespace: 'default', labels: { app: 'cart' } };
    const spec = {
      nodeName: lab.cluster.nodes[0],
      serviceAccountName: 'cart',
      containers: [{ name: 'a', image: 'a' }],
    };
    await lab.apply(
      { apiVersion: 'v1', kind: 'ServiceAccount', metadata },
      { apiVersion: 'v1', kind: 'Pod', metadata, spec },
      {
        apiVersion: 'policy/v1',
        kind: 'PodDisruptionBudget',
        metadata,
        spec: { minAvailable: 1, selector: { matchLabels: metadata.labels } },
      },
    );
    const running = { status: { phase: 'Running', conditions: [{ type: 'Ready', status: 'True' }] } };
    await lab.kubectl(
      'patch',
      'pod/cart',
      '-n',
      'default',
      '--subresource=status',
      '--type=merge',
      '-p',
      JSON.stringify(running),
    );
    expect(await lab.hostkeel('plan', '-f', fileOf(app('three')))).toMatchObject(
      said('PodDisruptionBudget default/cart would block'),
    );
    await lab.apply(policy({ drain: { timeout: '1s', onTimeout: 'Fail' } }), app('three'));
    expect(await follow()).toMatchObject({
      ...failed('has stalled'),
      stdout: expect.stringContaining('default/cart'),
    });

    await lab.kubectl('delete', 'pod/cart', 'pdb/cart', '-n', 'default', '--force');
    expect(await rollout('retry')).toMatchObject(said('again'));
    expect(await follow()).toMatchObject({ code: 0 });
    expect(lab.readAll('etc/app')).toEqual(['three', 'three']);
  });

  describe('admission', () => admissionCases(lab));
  describe('doctor', () => doctorCases(lab));
});
