import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  BuildAnnotation,
  BuildLabel,
  BUILDS_NAMESPACE,
  buildNumber,
  builtImage,
  findCondition,
  MachineConfigs,
  MachineOSBuilds,
  MachineOSConfigs,
  NodeAnnotation,
  PoolAnnotation,
} from '@hostkeel/api';
import { Pods } from '@hostkeel/kube';
import { request } from '@hostkeel/local-cluster';
import { pullImage, pushBaseImage, startRegistry } from '@hostkeel/test-registry';
import { describeWith, eventually, scratchDirectory } from '@hostkeel/testing';
import { buildRow, readBuildLog } from '../../cli/src/ui/data/builds.js';
import { diffConfigs } from '../../cli/src/ui/data/config-diff.js';
import { finalStage, legacySecret, osConfig } from '../test/builds.js';
import { withKubeletLogs } from '../test/kubelet-logs.js';
import { customPool, files, machineConfig, UPSTREAM, useLab } from '../test/lab.js';

// The layered pools have no nodes, so nothing is rolled out. The Jobs run on the one node of pool worker.
describeWith(['kubernetes', 'redis', 'registry', 'buildah'], 'image builds on the local cluster', () => {
  const lab = useLab(1, { HOSTKEEL_KEEP_BUILDS: '2' }, { builds: true, pods: true });
  let registry;
  let base;
  beforeAll(async () => {
    registry = await startRegistry(scratchDirectory());
    base = await pushBaseImage(registry);
  });
  afterAll(() => registry?.stop());

  const login = (name = 'login') => legacySecret(name, registry.dockerConfig().auths);
  const inputs = (content, pull = 'login', push = pull) => ({
    baseImagePullSecret: { name: pull },
    renderedImagePushSecret: { name: push },
    containerFile: [{ content }],
  });
  const layered = (pool, content, ...secrets) =>
    osConfig(pool, {
      ...inputs(content, ...secrets),
      renderedImagePushSpec: `${registry.host}/os/${pool}:latest`,
    });
  const writes = (text) => finalStage(`RUN echo ${text} > /etc/made`);
  const poolFiles = (pool, text = pool, osImageURL = base) => {
    const config = machineConfig(`50-${pool}`, files({ '/etc/app/pool': text }), pool);
    return { ...config, spec: { ...config.spec, osImageURL } };
  };
  async function preparePool(pool, ...rest) {
    await lab.apply(customPool(pool), poolFiles(pool, ...rest));
    await lab.rendered([`50-${pool}`], pool);
  }

  const buildsOf = async (pool) =>
    (await lab.kube.list(MachineOSBuilds, { labelSelector: `${BuildLabel.pool}=${pool}` })).sort(
      (a, b) => buildNumber(a) - buildNumber(b),
    );
  const numbers = async (pool) => (await buildsOf(pool)).map(buildNumber);
  /** Waits for a condition of a build, and shows its whole status if that never comes. */
  const reaches = (pool, number, type, expected = {}) =>
    eventually(async () => {
      const build = (await buildsOf(pool)).find((each) => buildNumber(each) === number);
      expect(build?.status.conditions).toContainEqual(
        expect.objectContaining({ type, status: 'True', ...expected }),
      );
      return build;
    }, 90_000);
  const built = async (pool, number) => builtImage(await reaches(pool, number, 'Succeeded'));
  const offers = (pool, image) =>
    eventually(async () => {
      const config = await lab.kube.get(MachineOSConfigs, pool);
      expect(config.status).toMatchObject({
        currentImagePullSpec: image,
        observedGeneration: config.metadata.generation,
      });
      return config;
    });
  const pull = (image) => pullImage(registry, image, scratchDirectory());
  const names = async (kinds, ...flags) =>
    (await lab.kubectl('get', kinds, '--output=name', `--namespace=${BUILDS_NAMESPACE}`, ...flags)).match(
      /.+/g,
    ) ?? [];
  const remains = (pool) => names('jobs,pods,configmaps', `--selector=${BuildLabel.pool}=${pool}`);
  const rebuild = (pool) => lab.kubectl('annotate', `machineosconfig/${pool}`, `${BuildAnnotation.rebuild}=`);
  const manifest = (image, method) =>
    request(`${registry.url}/v2/${image.slice(registry.host.length + 1).replace('@', '/manifests/')}`, {
      method,
      auth: `${registry.username}:${registry.password}`,
      headers: { accept: 'application/vnd.oci.image.manifest.v1+json' },
    });

  it('builds two pools from one file and one legacy secret', async () => {
    await Promise.all([preparePool('one'), preparePool('two')]);
    await lab.apply(login(), layered('one', writes('first')), layered('two', writes('second')));

    for (const [pool, made] of Object.entries({ one: 'first\n', two: 'second\n' })) {
      const image = await built(pool, 1);
      const { read } = await pull(image);
      expect([read('/etc/app/pool'), read('/etc/made')]).toEqual([pool, made]);
      const config = await offers(pool, image);
      expect(findCondition(config, 'Ready').status).toBe('True');
      expect(config.spec.renderedImagePushSecret.name).toBe('login');
      await eventually(async () => {
        expect((await lab.kube.get(MachineConfigs, await lab.target(pool))).spec.osImageURL).toBe(image);
        expect(await remains(pool)).toEqual([]);
      });
    }
    expect(await names('secrets')).toEqual(['secret/login', 'secret/login-canonical']);
    const [{ metadata }] = await buildsOf('one');
    const events = await lab.kubectl(
      'get',
      'events',
      `--field-selector=involvedObject.name=${metadata.name}`,
      '--output=jsonpath={.items[*].reason}',
    );
    expect(events).toMatch(/^BuildPreparing .*BuildStarted (BuildBuilding )?BuildCompleted$/);
  });

  it('reuses the image when only files change, and builds once more after a password rotation', async () => {
    const source = async () => (await lab.pool('one')).metadata.annotations[PoolAnnotation.buildFrom];
    const [before, image, target] = [await source(), await built('one', 1), await lab.target('one')];
    await lab.apply(poolFiles('one', 'changed'));
    await eventually(async () => expect(await lab.target('one')).not.toBe(target));
    expect(await source()).not.toBe(before);
    // The MachineConfig has been edited, so only the record can name it. None names the built image.
    const { changes } = await diffConfigs(lab.kube, await source(), target);
    expect(changes.map(({ kind, source }) => [kind, source]).sort()).toEqual([
      ['file', '50-one'],
      ['osImage', undefined],
    ]);
    expect((await lab.kube.get(MachineConfigs, await lab.target('one'))).spec.osImageURL).toBe(image);

    registry.rotatePassword();
    await lab.apply(login());
    await rebuild('one');
    const second = await built('one', 2);
    expect((await pull(second)).read('/etc/app/pool')).toBe('changed');
    const { metadata } = await offers('one', second);
    expect(metadata.annotations[BuildAnnotation.rebuild]).toBeUndefined();
    expect(await numbers('one')).toEqual([1, 2]);
  });

  it('prunes an old build and its image, once no rendered config or node has it', async () => {
    const first = await built('one', 1);
    await rebuild('one');
    await offers('one', await built('one', 3));
    expect(await numbers('one')).toEqual([1, 2, 3]);

    await lab.cluster.addNode('old', { agent: false, labels: { 'kubernetes.io/os': 'windows' } });
    await lab.kubectl('annotate', 'node/old', `${NodeAnnotation.currentImage}=${first}`);
    await rebuild('one');
    const fourth = await built('one', 4);
    await eventually(async () => {
      for (const { metadata, spec } of await lab.kube.list(MachineConfigs)) {
        if (spec.osImageURL?.includes('/os/one@') && spec.osImageURL !== fourth)
          await lab.kube.delete(MachineConfigs, metadata);
      }
      expect(await numbers('one')).toEqual([1, 3, 4]);
    });
    await manifest(first);

    await lab.kubectl('delete', 'node/old');
    await eventually(async () => expect(await numbers('one')).toEqual([3, 4]));
    await expect(manifest(first)).rejects.toThrow('404');
    await pull(fourth);
  });

  it('interrupts a build that is superseded, and shows the log of one that fails', async () => {
    const good = await built('two', 1);
    await lab.apply(layered('two', finalStage('RUN sleep 600')));
    await reaches('two', 2, 'Building');
    await lab.apply(layered('two', finalStage('RUN echo "no space on $((6 * 7))"; exit 3')));
    await reaches('two', 2, 'Interrupted', { reason: 'Superseded' });
    const failed = await reaches('two', 3, 'Failed', { message: expect.stringContaining('no space on 42') });
    await eventually(async () => {
      expect(findCondition(await offers('two', good), 'Failed').message).toContain(failed.metadata.name);
      const left = await remains('two');
      expect(left).toHaveLength(3);
      for (const name of left) expect(name).toContain(failed.metadata.name);
    });

    const log = () => readBuildLog(lab.kube, failed.metadata.name);
    const text = expect.stringContaining('no space on 42');
    expect(buildRow(failed)).toMatchObject({
      state: 'Failed',
      message: expect.stringMatching(/status \d+$/),
    });
    expect(await log()).toEqual({
      sections: [{ title: 'The end of the log', text }],
      note: expect.stringContaining('no preferred addresses found'),
    });
    expect(await withKubeletLogs(lab, 'node-1', log)).toEqual({ sections: [{ title: 'build', text }] });
  });

  it('fails a bad Containerfile without a Job, and goes back to the image of an earlier input', async () => {
    await lab.apply(layered('two', finalStage('RUNN true')));
    await reaches('two', 4, 'Failed', { reason: 'InvalidInput', message: expect.stringContaining('RUNN') });
    await eventually(async () => expect(await remains('two')).toEqual([]));

    await lab.apply(layered('two', writes('second')));
    expect(findCondition(await offers('two', await built('two', 1)), 'Ready').status).toBe('True');
    expect((await numbers('two')).at(-1)).toBe(4);
  });

  it('builds an earlier input again if its image has left the registry', async () => {
    await lab.apply(layered('two', finalStage('RUNN again')));
    await reaches('two', 5, 'Failed');
    await manifest(await built('two', 1), 'DELETE');
    await lab.apply(layered('two', writes('second')));
    expect((await pull(await built('two', 6))).read('/etc/made')).toBe('second\n');
  });

  it('shows each obstacle before any Job, and goes on as it is mended', async () => {
    await preparePool('three', 'three', `${registry.host}/late:1`);
    await lab.apply(layered('three', writes('third'), 'login', 'pusher'));
    const stalls = async (reason, text) => {
      await reaches('three', 1, 'Stalled', { reason, message: expect.stringContaining(text) });
      expect(await remains('three')).toEqual([]);
    };
    await stalls('SecretNotFound', 'pusher');
    await lab.apply(
      legacySecret('pusher', { [registry.host]: { username: 'builder', password: 'mistaken' } }),
    );
    await stalls('BaseImageNotFound', 'late:1');
    await pushBaseImage(registry, { name: 'late:1' });
    await stalls('PushRefused', 'pusher');
    await lab.apply(login('pusher'));
    await built('three', 1);
    expect(await lab.kubectl('get', 'events,machineosbuilds', '--output=json')).not.toMatch(
      new RegExp(`mistaken|${registry.password}`),
    );
  });

  it('builds from a v1alpha1 config, with its own base image', async () => {
    await preparePool('four', 'four', '');
    const buildInputs = {
      ...inputs(writes('fourth')),
      imageBuilder: { imageBuilderType: 'PodImageBuilder' },
      baseOSImagePullspec: base,
      renderedImagePushspec: `${registry.host}/os/four:latest`,
    };
    await lab.apply({
      ...osConfig('four', { buildInputs, imageBuilder: undefined }),
      apiVersion: `${UPSTREAM}/v1alpha1`,
    });
    const image = await built('four', 1);
    expect((await pull(image)).read('/etc/made')).toBe('fourth\n');
    await offers('four', image);
    const field = '--output=jsonpath={.status.currentImagePullspec}';
    expect(await lab.kubectl('get', `machineosconfigs.v1alpha1.${UPSTREAM}/four`, field)).toBe(image);
  });

  it('starts again when its pod is evicted, and is interrupted when its Job is deleted', async () => {
    await lab.apply(layered('three', finalStage('RUN sleep 600')));
    const { metadata } = await reaches('three', 2, 'Building');
    const selector = `--selector=${BuildLabel.build}=${metadata.name}`;
    const pods = () => lab.kube.list(Pods, { labelSelector: `${BuildLabel.build}=${metadata.name}` });
    const [evicted] = await pods();
    await lab.kube.evict(evicted.metadata);
    await eventually(async () => {
      const others = (await pods()).filter((pod) => pod.metadata.uid !== evicted.metadata.uid);
      expect(others).toHaveLength(1);
    });
    await reaches('three', 2, 'Building');
    await lab.kubectl('delete', 'jobs', `--namespace=${BUILDS_NAMESPACE}`, selector);
    await reaches('three', 2, 'Interrupted', { message: expect.stringContaining(BuildAnnotation.rebuild) });
  });

  it('never lacked a permission', () => {
    const log = readFileSync(join(lab.cluster.dir, 'logs/machine-os-builder.log'), 'utf8');
    expect(log).toContain('BuildCompleted');
    expect(log).not.toMatch(/forbidden/);
  });
});
