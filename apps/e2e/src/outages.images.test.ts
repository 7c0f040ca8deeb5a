import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { workspacePath } from '@hostkeel/programs';
import { describeWith, eventually } from '@hostkeel/testing';
import { Redis } from 'ioredis';
import { bundle, files, machineConfig, useLab } from '../test/lab.js';

jest.setTimeout(180_000);

const SERVICES = ['config-renderer', 'policy-service'];

it.each([...SERVICES, 'node-agent'])(
  '%s names the settings that it lacks, and has help and a version',
  (name) => {
    const run = (...args) =>
      spawnSync(process.execPath, [bundle(name), ...args], { env: {}, encoding: 'utf8' });
    expect(run()).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/^HOSTKEEL_\w+ is not set\. \w/m),
    });
    expect(run('--help')).toMatchObject({ status: 0, stdout: expect.stringContaining('HOSTKEEL_LOG_LEVEL') });
    expect(run('version').stdout).toMatch(/^[\w-]+ \d+\.\d+\.\d+\n$/);
  },
);

it('keeps the Kubernetes client and BullMQ out of the agent', () => {
  const has = (name) =>
    ['KubeConfig', 'bullmq'].filter((word) => readFileSync(bundle(name), 'utf8').includes(word));
  expect([has('node-agent'), has('policy-service')]).toEqual([[], ['KubeConfig', 'bullmq']]);
});

describeWith(['kubernetes', 'redis'], 'a rollout through outages', () => {
  const lab = useLab(2);
  const part = (name) => lab.cluster.process(name);
  const probe = async (name, path) => {
    const response = await fetch(new URL(path, part(name).healthUrl));
    return `${response.status} ${await response.text()}`;
  };
  const sources = [];

  function add(name) {
    sources.push(name);
    return lab.apply(machineConfig(name, files({ [`/etc/${name}`]: name })));
  }

  async function expectDelivered() {
    await lab.converged(sources);
    expect(lab.readAll(`etc/${sources.at(-1)}`)).toEqual([sources.at(-1), sources.at(-1)]);
    expect(lab.reboots()).toEqual([sources.length, sources.length]);
    expect(lab.takeDisruption().mostAtOnce).toBe(1);
  }

  it('loses no work with Redis', async () => {
    await part('redis').stop('SIGKILL');
    await add('10-redis');
    for (const name of SERVICES) expect(await probe(name, '/readyz')).toBe('200 ok\n');
    await part('redis').start();
    await expectDelivered();
  });

  it('says that it waits for the API server, and carries on when it is back', async () => {
    await add('20-api');
    await part('kube-apiserver').stop('SIGKILL');
    for (const name of SERVICES) {
      await eventually(async () =>
        expect(await probe(name, '/readyz')).toMatch(/^503 waiting for the API server/),
      );
      expect(await probe(name, '/healthz')).toBe('200 ok\n');
    }
    await part('kube-apiserver').start();
    await expectDelivered();
  });

  it('stops cleanly on SIGTERM, even with Redis away, and starts before Redis does', async () => {
    expect(await part('config-renderer').stop('SIGTERM')).toBe(0);
    expect(await part('agent-node-1').stop('SIGTERM')).toBe(0);
    await part('redis').stop();
    expect(await part('policy-service').stop('SIGTERM')).toBe(0);
    await add('30-restart');

    const starting = [...SERVICES, 'agent-node-1'].map((name) => part(name).start());
    await eventually(async () =>
      expect(await probe('policy-service', '/readyz')).toBe('503 waiting for Redis\n'),
    );
    await Promise.all([part('redis').start(), ...starting]);
    await expectDelivered();
  });

  it('reboots each node once when policy-service and the agents are killed part-way', async () => {
    await add('40-kill');
    const victims = ['policy-service', 'agent-node-1', 'agent-node-2'];
    await lab.rendered(sources);
    await eventually(() => expect(lab.readAll('etc/40-kill')).toContain('40-kill'));
    await Promise.all(victims.map((name) => part(name).stop('SIGKILL')));
    await Promise.all(victims.map((name) => part(name).start()));
    await expectDelivered();
  });

  it('is not reported as done before config-renderer has seen it', async () => {
    await part('config-renderer').stop('SIGTERM');
    await add('50-unseen');
    const early = await lab.hostkeel('status', 'worker', '--until-updated', '--timeout', '2');
    expect(early).toMatchObject({ code: 1, stdout: expect.not.stringContaining('All nodes run') });
    await part('config-renderer').start();
    expect(await lab.hostkeel('status', 'worker', '--until-updated')).toMatchObject({ code: 0 });
    expect(lab.readAll('etc/50-unseen')).toEqual(['50-unseen', '50-unseen']);
    await expectDelivered();
  });

  it("carries on with a ledger from another cluster's backup", async () => {
    await lab.kubectl(
      'patch',
      'slotledger',
      'pool-worker',
      '--type=merge',
      '-p',
      '{"spec":{"nodesVersion":"99999999"}}',
    );
    await add('60-restored');
    await expectDelivered();
  });

  it('writes nothing in a steady state, even across a restart', async () => {
    const versions = () =>
      lab.kubectl(
        'get',
        'mc,mcp,machineconfignodes,slotledgers,nodes',
        '-o',
        'jsonpath={..metadata.resourceVersion}',
      );
    await eventually(async () =>
      expect(await lab.kubectl('get', 'machineconfignodes')).not.toContain('False'),
    );
    const before = await versions();
    const restarted = [...SERVICES, 'agent-node-1'];
    for (const name of restarted) await part(name).stop('SIGTERM');
    const redis = new Redis(lab.cluster.redisUrl);
    try {
      // The queues of kinds that have no object here have no keys.
      const queues = (await redis.keys('hostkeel:*:meta'))
        .map((key) => key.replace(/:meta$/, ''))
        .filter((queue) => !/:(drain|policy-status|generate-(?!controllerconfigs).*)$/.test(queue));
      const existing = (...parts) =>
        redis.exists(queues.flatMap((queue) => parts.map((each) => `${queue}:${each}`)));
      await redis.flushall();
      for (const name of restarted) await part(name).start();
      // Every queue has been given its keys, and has worked them off.
      await eventually(async () => expect(await existing('id')).toBe(queues.length));
      await eventually(async () => expect(await existing('wait', 'active', 'delayed')).toBe(0));
    } finally {
      redis.disconnect();
    }
    expect(await versions()).toBe(before);
  });

  it('leaves the hosts as they are when the CRDs are deleted and installed again', async () => {
    const before = [lab.readAll('etc/10-redis'), lab.reboots()];
    const crds = workspacePath('deploy/chart/crds');
    await lab.kubectl('delete', '-f', crds);
    await lab.kubectl('apply', '--server-side', '-f', crds);
    const message = expect.stringMatching(/^node-1 is not managed: .*; node-2 is not managed/);
    await lab.condition('Stalled', { message });
    expect([lab.readAll('etc/10-redis'), lab.reboots()]).toEqual(before);
    expect(lab.takeDisruption().cordonOrder).toEqual([]);
  });

  it('logs JSON, with no token and no password', async () => {
    const { password } = new URL(lab.cluster.redisUrl);
    for (const name of [...SERVICES, 'agent-node-1']) {
      const log = readFileSync(part(name).logFile, 'utf8');
      for (const line of log.trim().split('\n')) expect(JSON.parse(line)).toHaveProperty('msg');
      expect(log).not.toContain(password);
      expect(log).not.toMatch(/eyJ[\w-]+\.eyJ/);
    }
  });
});
