import { readFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { credentials, Metadata, status } from '@grpc/grpc-js';
import { Nodes } from '@hostkeel/api';
import { ConfigServiceClient, decodeConfig, PolicyServiceClient } from '@hostkeel/contracts';
import { describeWith, eventually } from '@hostkeel/testing';
import { customPool, files, machineConfig, UPSTREAM, useLab } from '../test/lab.js';
import { permissionCases } from '../test/permission-cases.js';

describeWith(['kubernetes', 'redis'], "an agent's token", () => {
  const lab = useLab(0);
  const clients = [];
  /** The test plays the agents of a worker and of a control-plane node, each holding a slot. */
  const agents = {};

  function dial(token, channel = credentials.createSsl(readFileSync(lab.cluster.caFile))) {
    const options = { 'grpc.ssl_target_name_override': 'localhost', 'grpc.enable_http_proxy': 0 };
    const policy = new PolicyServiceClient(lab.cluster.policyAddress, channel, options);
    const renderer = new ConfigServiceClient(lab.cluster.rendererAddress, channel, options);
    clients.push(policy, renderer);
    return callsOf(policy, renderer, token);
  }

  function callsOf(policy, renderer, token) {
    const watches = new Set();
    const metadata = new Metadata();
    if (token) metadata.set('authorization', `Bearer ${token.trim()}`);
    return {
      /** Another token on the same connections. */
      as: (other) => callsOf(policy, renderer, other),
      watch(node) {
        const call = policy.watchAssignment({ node }, metadata);
        watches.add(call);
        return call.toArray().finally(() => watches.delete(call));
      },
      hangUp: () => watches.forEach((call) => call.cancel()),
      report: (node, $case, body) =>
        new Promise((resolve, reject) =>
          policy.report({ node, report: { $case, [$case]: body } }, metadata, (error, answer) =>
            error ? reject(error) : resolve(answer),
          ),
        ),
      fetch: async (name) =>
        decodeConfig((await renderer.getConfig({ name }, metadata).toArray()).map(({ chunk }) => chunk)),
      async assignment(node) {
        const call = policy.watchAssignment({ node }, metadata).on('error', () => undefined);
        for await (const { assignment } of call.iterator({ destroyOnReturn: false })) {
          call.cancel();
          return assignment;
        }
      },
    };
  }

  beforeAll(async () => {
    for (const [pool, labels] of [
      ['worker', {}],
      ['master', { 'node-role.kubernetes.io/control-plane': '' }],
    ]) {
      await lab.apply(machineConfig(`50-${pool}`, files({ '/etc/secret': `for ${pool}` }), pool));
      await lab.converged([`50-${pool}`], pool);
      const node = `${pool}-1`;
      await lab.cluster.addNode(node, { labels, agent: false });
      const token = await lab.cluster.nodeToken(node);
      const agent = dial(token);
      const update = await eventually(async () => {
        await agent.report(node, 'idle', { config: '', installation: '' });
        const { update } = await agent.assignment(node);
        expect(update).toBeDefined();
        return update;
      });
      agents[pool] = { ...agent, token, update };
    }
  });
  afterAll(() => clients.forEach((client) => client.close()));

  const denied = { code: status.PERMISSION_DENIED };

  it("fetches its own node's config, and not another pool's", async () => {
    const { worker, master } = agents;
    expect(String((await worker.fetch(worker.update.config)).files[0].contents)).toBe('for worker');
    expect(String((await master.fetch(master.update.config)).files[0].contents)).toBe('for master');
    for (const name of [master.update.config, '50-master', 'no-such-config']) {
      await expect(worker.fetch(name)).rejects.toMatchObject(denied);
    }
  });

  it("gains nothing from its own Node's annotations, which its kubelet could write", async () => {
    const { worker, master } = agents;
    const annotate = (config) =>
      lab.kube.patch(
        Nodes,
        { name: 'worker-1' },
        { metadata: { annotations: { [`${UPSTREAM}/desiredConfig`]: config } } },
      );
    await annotate(master.update.config);
    await expect(worker.fetch(master.update.config)).rejects.toMatchObject(denied);
    await annotate(worker.update.config);
  });

  it('cannot report for another node, watch it, or end its update under its own name', async () => {
    const { worker, master } = agents;
    const { claim } = master.update;
    await expect(worker.report('master-1', 'committed', { claim })).rejects.toMatchObject(denied);
    await expect(worker.assignment('master-1')).rejects.toMatchObject(denied);
    await worker.report('worker-1', 'committed', { claim });
    expect([await lab.annotation('master-1', 'state'), await lab.annotation('worker-1', 'state')]).toEqual([
      'Working',
      'Working',
    ]);

    await master.report('master-1', 'committed', { claim });
    expect(await lab.annotation('master-1', 'state')).toBe('Done');
  });

  it('has no rights in the Kubernetes API', async () => {
    await expect(lab.kubectl('--token', agents.worker.token, 'get', 'nodes')).rejects.toThrow(
      /logged in|Unauthorized/,
    );
    const account = ['--as', 'system:serviceaccount:hostkeel:node-agent'];
    for (const kind of ['nodes', 'machineconfigs']) {
      await expect(lab.kubectl(...account, 'get', kind)).rejects.toThrow(/forbidden/);
    }
  });

  const bound = ['--bound-object-kind=Node', '--bound-object-name=worker-1'];
  const mint = (...args) => lab.kubectl('create', 'token', '--namespace=hostkeel', ...args);

  it.each([
    ['is missing', () => undefined, status.UNAUTHENTICATED],
    ['is made up', () => 'not-a-token', status.UNAUTHENTICATED],
    ['has another audience', () => mint('node-agent', ...bound), status.UNAUTHENTICATED],
    [
      "is another account's",
      () => mint('config-renderer', '--audience=hostkeel', ...bound),
      status.PERMISSION_DENIED,
    ],
    ['is bound to no node', () => mint('node-agent', '--audience=hostkeel'), status.PERMISSION_DENIED],
  ])('is refused if it %s', async (_, token, code) => {
    const caller = dial(await token());
    await expect(caller.fetch(agents.worker.update.config)).rejects.toMatchObject({ code });
    await expect(caller.assignment('worker-1')).rejects.toMatchObject({ code });
    await expect(caller.report('worker-1', 'applied', { claim: '' })).rejects.toMatchObject({ code });
  });

  it('is not taken without TLS', async () => {
    const caller = dial(agents.worker.token, credentials.createInsecure());
    await expect(caller.fetch(agents.worker.update.config)).rejects.toMatchObject({
      code: status.UNAVAILABLE,
    });
  });

  it('is refused when it floods both services, while other nodes finish a rollout', async () => {
    const { worker } = agents;
    const pool = { 'node-role.kubernetes.io/calm': '' };
    await lab.apply(customPool('calm'));
    const stranger = (index) => worker.as(`made-up-${index}`);
    const drift = (index) => ({ drift: [], driftCount: index % 2, held: false, unmet: [] });
    const floods = {
      reports: (index) => worker.report('worker-1', 'observed', drift(index)),
      configs: () => worker.fetch(worker.update.config),
      streams: () => worker.watch('worker-1'),
      tokens: (index) => stranger(index).report('worker-1', 'applied', { claim: '' }),
    };
    const refused = new Set();
    let flooding = true;
    const flood = Object.entries(floods).flatMap(([kind, call]) =>
      Array.from({ length: 20 }, async (_, lane) => {
        for (let index = lane; flooding; index += 21) {
          await call(index).catch(({ code }) => code === status.RESOURCE_EXHAUSTED && refused.add(kind));
          // The flood shares its cores with the cluster.
          await delay(refused.has(kind) ? 200 : 0);
        }
      }),
    );
    try {
      await eventually(() => expect([...refused].sort()).toEqual(Object.keys(floods).sort()));
      for (const node of ['calm-1', 'calm-2']) await lab.cluster.addNode(node, { labels: pool });
      await lab.apply(machineConfig('60-calm', files({ '/etc/calm': 'done' }), 'calm'));
      await eventually(() =>
        expect(['calm-1', 'calm-2'].map((node) => lab.read(node, '/etc/calm'))).toEqual(['done', 'done']),
      );
      await lab.converged(['50-worker', '60-calm'], 'calm');
    } finally {
      flooding = false;
      worker.hangUp();
      await Promise.all(flood);
    }
    await eventually(() => worker.report('worker-1', 'observed', drift(0)));
    await eventually(() => worker.assignment('worker-1'));
  }, 300_000);

  describe('beside the other accounts', () => permissionCases(lab));
});
