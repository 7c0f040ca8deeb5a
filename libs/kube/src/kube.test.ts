import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { delimiter, join } from 'node:path';
import { MachineConfigPools, MachineConfigs } from '@hostkeel/api';
import { startControlPlane } from '@hostkeel/local-cluster';
import { describeWith, eventually, scratchDirectory } from '@hostkeel/testing';
import { Connection, isConflict, KubeClient, WatchCache } from './index.js';

const ConfigMaps = { group: '', version: 'v1', kind: 'ConfigMap', plural: 'configmaps' };

describe('finding the cluster', () => {
  const file = (text) => {
    const path = join(scratchDirectory(), 'config');
    writeFileSync(path, text);
    return path;
  };
  const config = (port) =>
    file(
      JSON.stringify({
        'current-context': 'a',
        contexts: [{ name: 'a', context: { cluster: 'a', user: 'a' } }],
        clusters: [{ name: 'a', cluster: { server: `https://127.0.0.1:${port}` } }],
      }),
    );

  it('skips a missing file, and lets the first of several win', () => {
    const kubeconfig = [join(scratchDirectory(), 'none'), config(1), config(2)].join(delimiter);
    expect(new Connection({ kubeconfig }).server).toBe('https://127.0.0.1:1');
  });

  it('names a missing file or context', () => {
    expect(() => new Connection({ kubeconfig: join(scratchDirectory(), 'none') })).toThrow(
      /no kubeconfig at .*none/,
    );
    expect(() => new Connection({ kubeconfig: config(1), context: 'b' })).toThrow(/context "b"/);
  });

  it('does not quote a damaged file', () => {
    const kubeconfig = file('users:\n- token: s3cret\n bad: [');
    expect(() => new Connection({ kubeconfig })).toThrow(/^cannot read the kubeconfig (?![^]*s3cret)/);
  });
});

describe('with a server that answers no watch', () => {
  let server, kube, watches;
  beforeEach(async () => {
    watches = 0;
    server = createServer(({ url }, response) =>
      url.includes('watch=true') ? watches++ : response.end('{}'),
    );
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const kubeconfig = join(scratchDirectory(), 'config');
    const cluster = { server: `http://127.0.0.1:${server.address().port}`, 'insecure-skip-tls-verify': true };
    const contexts = [{ name: 'a', context: { cluster: 'a', user: 'a' } }];
    writeFileSync(
      kubeconfig,
      JSON.stringify({ 'current-context': 'a', contexts, clusters: [{ name: 'a', cluster }] }),
    );
    kube = new KubeClient(new Connection({ kubeconfig }));
  });
  afterEach(() => server.close().closeAllConnections());

  it('reads beside a hundred watches, and asks for nothing again once it is closed', async () => {
    const watching = Array.from({ length: 100 }, () =>
      kube.watch(ConfigMaps, {}, '1', new AbortController().signal).next().catch(String),
    );
    await eventually(() => expect(watches).toBe(100));
    expect(await kube.get(ConfigMaps, 'a')).toEqual({});
    kube.connection.close();
    expect(await Promise.all(watching)).toEqual(Array(100).fill(expect.stringContaining('has been closed')));
  });
});

describeWith(['kubernetes'], 'on a real API server', () => {
  let plane;
  let kube;

  beforeAll(async () => {
    plane = await startControlPlane(scratchDirectory('plane'));
    kube = new KubeClient(new Connection({ kubeconfig: plane.kubeconfig }));
  }, 120_000);
  afterAll(async () => {
    kube?.connection.close();
    await plane?.stop();
  });

  it('refuses a replace, patch or delete from an outdated view', async () => {
    const first = await kube.create(MachineConfigs, { metadata: { name: 'cas' }, spec: { fips: false } });
    const second = await kube.replace(MachineConfigs, { ...first, spec: { fips: true } });
    const { resourceVersion } = first.metadata;
    for (const late of [
      () => kube.replace(MachineConfigs, first),
      () =>
        kube.patch(MachineConfigs, first.metadata, { metadata: { resourceVersion }, spec: { fips: false } }),
      () => kube.delete(MachineConfigs, first.metadata),
    ]) {
      expect(await late().catch(isConflict)).toBe(true);
    }
    await kube.delete(MachineConfigs, second.metadata);
    await kube.delete(MachineConfigs, second.metadata);
    expect(await kube.get(MachineConfigs, 'cas')).toBeUndefined();
  });

  it('lists more than a page', async () => {
    await plane.kubectl(['create', 'namespace', 'paging']);
    for (let start = 0; start < 520; start += 20) {
      const names = Array.from({ length: 20 }, (_, index) => `item-${start + index}`);
      await Promise.all(
        names.map((name) => kube.create(ConfigMaps, { metadata: { name, namespace: 'paging' } })),
      );
    }
    expect(await kube.list(ConfigMaps, { namespace: 'paging' })).toHaveLength(520);
  });

  it('does not let a new pool read as healthy', async () => {
    await kube.create(MachineConfigPools, { metadata: { name: 'new' }, spec: {} });
    expect((await kube.get(MachineConfigPools, 'new')).status).toEqual({ observedGeneration: -1 });
  });

  it('keeps a cache current through a restart of the API server', async () => {
    const stop = new AbortController();
    const events = [];
    const cache = new WatchCache(kube, MachineConfigs, {
      labelSelector: 'watched',
      trim: ({ metadata, spec }) => `${metadata.name}=${spec.kernelType.length}`,
      onError: () => undefined,
    });
    cache.subscribe((next, previous) => events.push([previous, next]));
    const create = (name, kernelType) =>
      kube.create(MachineConfigs, { metadata: { name, labels: { watched: '' } }, spec: { kernelType } });

    await create('a', 'x');
    const running = cache.run(stop.signal);
    try {
      await cache.listed(stop.signal);
      // One event that spans many network reads, with characters that a read can split.
      await create('b', 'é'.repeat(300_000));
      await eventually(() => expect(cache.list()).toEqual(['a=1', 'b=300000']));

      await plane.process('kube-apiserver').stop('SIGKILL');
      await eventually(() => expect(cache.current).toBe(false));
      await expect(kube.get(MachineConfigs, 'a')).rejects.toThrow(/^cannot reach the API server at https:/);
      await plane.process('kube-apiserver').start();
      await eventually(() => kube.patch(MachineConfigs, { name: 'b' }, { spec: { kernelType: 'xx' } }));
      await kube.delete(MachineConfigs, { name: 'a' });
      await eventually(() => expect(cache.list()).toEqual(['b=2']));
      expect(cache.current).toBe(true);
      expect(events).toHaveLength(4);
      expect(events).toEqual(
        expect.arrayContaining([
          ['a=1', undefined],
          ['b=300000', 'b=2'],
        ]),
      );
    } finally {
      stop.abort();
      await running;
    }
  }, 120_000);
});
