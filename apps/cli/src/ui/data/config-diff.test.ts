import { randomBytes } from 'node:crypto';
import { BUILT_IN_POOLS, Label } from '@hostkeel/api';
import { ApiError } from '@hostkeel/kube';
import {
  isIntact,
  ORIGINS_ANNOTATION,
  recordedOrigins,
  renderPool,
  withRecordedOrigins,
  withSources,
} from '@hostkeel/render';
import { machineConfig, withFiles } from '../../../../../libs/render/test/configs.js';
import { diffConfigs } from './config-diff.js';

const file = (path, text, more = {}) => ({ path, contents: { source: `data:,${text}` }, ...more });
const base = withFiles('50-base', file('/etc/app/a', 'base'));
const override = withFiles('99-override', file('/etc/app/a', 'override'));
const extra = withFiles('60-extra', file('/etc/app/b', 'extra'));
const variant = (name, when, ...files) =>
  machineConfig(
    name,
    {},
    { hostkeel: { variants: [{ when, config: withFiles('', ...files).spec.config }] } },
  );

const old = (configs, pool = 'worker') => renderPool(pool, configs).rendered;
function stored(configs, pool = 'worker') {
  const { rendered, provenance } = renderPool(pool, configs);
  return withRecordedOrigins(rendered, provenance);
}

/** Diffs on a cluster that has these objects, by kind, and refuses those that are given as 403. */
function diff(from, to, { today = [], latest = undefined, ...others } = {}) {
  const pools = BUILT_IN_POOLS.map((pool) => ({
    ...pool,
    spec: { ...pool.spec, configuration: { name: latest?.metadata.name } },
  }));
  const objects = { MachineConfig: [from, to, ...today], MachineConfigPool: pools, ...others };
  const list = async ({ kind }) => {
    if (kind === 'Secret') throw new Error('a Secret was read');
    if (objects[kind] === 403) throw new ApiError(403, {});
    return objects[kind] ?? [];
  };
  const kube = {
    list,
    get: async (resource, name) => (await list(resource)).find(({ metadata }) => metadata.name === name),
    pages: async function* (resource) {
      yield { items: await list(resource) };
    },
  };
  return diffConfigs(kube as never, from.metadata.name, to.metadata.name);
}
const blame = async (...args: Parameters<typeof diff>) =>
  (await diff(...args)).changes.map(({ change, name, source }) => [change, name, source]);

describe('the config that is responsible', () => {
  it('is named in both directions after every MachineConfig has gone', async () => {
    const [few, many] = [stored([base]), stored([base, override, extra])];
    expect(await blame(few, many)).toEqual([
      ['modified', '/etc/app/a', '99-override'],
      ['added', '/etc/app/b', '60-extra'],
    ]);
    expect(await blame(many, few)).toEqual([
      ['modified', '/etc/app/a', '99-override'],
      ['removed', '/etc/app/b', '60-extra'],
    ]);
  });

  it('goes by its new name only in the latest config', async () => {
    const [from, to] = [stored([base]), stored([base, extra])];
    const today = [base, withFiles('61-renamed', file('/etc/app/b', 'extra'))];
    expect(await blame(from, to, { today, latest: to })).toEqual([['added', '/etc/app/b', '61-renamed']]);
    expect(await blame(from, to, { today })).toEqual([['added', '/etc/app/b', '60-extra']]);
  });

  it("is one of today's, with no record, only where that gives the same entry", async () => {
    const [from, to] = [old([]), old([base, extra])];
    const today = [base, withFiles('70-other', file('/etc/app/b', 'other'))];
    expect(await blame(from, to, { today })).toEqual([
      ['added', '/etc/app/a', '50-base'],
      ['added', '/etc/app/b', undefined],
    ]);
    expect((await diff(from, to, { today })).notes).toEqual([expect.stringContaining('does not record')]);
  });

  it('is not the overridden one when the override is unknown', async () => {
    expect(await blame(stored([base]), old([base, override]), { today: [base] })).toEqual([
      ['modified', '/etc/app/a', undefined],
    ]);
  });

  it("is found for a Secret's file, whose contents stay unread", async () => {
    const source = 'secret:login/token';
    const config = withFiles('70-token', { path: '/etc/token', contents: { source } });
    const to = withSources(old([config]), new Map([[source, `${source}?snapshot=abc`]]));
    const { changes } = await diff(old([]), to, { today: [config] });
    expect(changes).toMatchObject([
      { source: '70-token', lines: expect.arrayContaining(['contents: changed (not shown)']) },
    ]);
  });

  it('is that of the variant, for the nodes that get it', async () => {
    const gpu = variant(
      '70-gpu',
      { nodeSelector: { matchLabels: { gpu: 'yes' } } },
      file('/etc/app/a', 'gpu'),
    );
    const { changes } = await diff(stored([base, gpu]), stored([base]));
    expect(changes).toMatchObject([
      { source: '70-gpu', lines: expect.arrayContaining(['only on nodes with gpu=yes', '-gpu', '+base']) },
    ]);
  });
});

describe('the record', () => {
  it('leaves the name right, and holds no value', () => {
    const config = stored([
      machineConfig('50-user', { passwd: { users: [{ name: 'a', passwordHash: '$6$x' }] } }),
    ]);
    expect(isIntact(config)).toBe(true);
    expect([...recordedOrigins(config).get('user a')[0].fields]).toEqual([['passwordHash', undefined]]);
  });

  it('is left out when it is large', () => {
    const files = Array.from({ length: 600 }, () => file(`/etc/${randomBytes(60).toString('hex')}`, ''));
    expect(stored([withFiles('50-many', ...files)]).metadata.annotations).not.toHaveProperty([
      ORIGINS_ANNOTATION,
    ]);
  });

  it('is left out when the config would no longer fit', () => {
    const padded = (size) => [withFiles('50-big', file('/etc/big', 'x'.repeat(size)))];
    const room = 1.5 * 1024 * 1024 - JSON.stringify(old(padded(0))).length;
    expect(recordedOrigins(stored(padded(room)))).toBeUndefined();
    expect(recordedOrigins(stored(padded(room - 1000)))).toBeDefined();
  });

  it('is ignored when it is damaged', async () => {
    const to = stored([base]);
    to.metadata.annotations[ORIGINS_ANNOTATION] = 'damaged';
    expect(await blame(old([]), to)).toEqual([['added', '/etc/app/a', undefined]]);
  });
});

describe('the cost', () => {
  const restart = { type: 'Restart', restart: { serviceName: 'app.service' } };
  const nodeDisruptionPolicy = { files: [{ path: '/etc/app', actions: [restart] }] };
  const MachineConfiguration = [{ metadata: { name: 'cluster' }, spec: { nodeDisruptionPolicy } }];

  it("follows the cluster's rules, or says that it could not read them", async () => {
    expect(await diff(stored([]), stored([base]), { MachineConfiguration })).toMatchObject({
      disruption: 'restart',
      notes: [],
    });
    const refused = { MachineConfiguration: 403, RolloutPolicy: 403, MachineConfigPool: 403 };
    const { disruption, notes } = await diff(stored([]), stored([base]), refused);
    expect(disruption).toBe('drain');
    expect(notes.join('\n')).toMatch(/no presets[^]*list pools[^]*default disruption rules/);
  });

  it('has the presets of the pool that it leads to', async () => {
    const tuning = withFiles('50-tuning', file('/etc/sysctl.d/a.conf', 'vm.swappiness=1'));
    const RolloutPolicy = [{ metadata: { name: 'p' }, spec: { pools: ['worker'], presets: ['sysctl'] } }];
    const [toWorker, toMaster] = await Promise.all([
      diff(stored([], 'master'), stored([tuning]), { RolloutPolicy }),
      diff(stored([]), stored([tuning], 'master'), { RolloutPolicy }),
    ]);
    expect(toWorker).toMatchObject({ pool: 'worker', disruption: 'restart' });
    expect(toMaster).toMatchObject({ pool: 'master', disruption: 'drain' });
  });

  it('is the most that any platform of the pool pays', async () => {
    const node = (name, osImage) => ({
      metadata: { name, labels: { 'node-role.kubernetes.io/worker': '', [Label.os]: 'linux' } },
      status: { nodeInfo: { osImage } },
    });
    const Node = [
      node('a', 'Debian GNU/Linux 12'),
      node('b', 'Debian GNU/Linux 12'),
      node('c', 'Red Hat Enterprise Linux CoreOS 4'),
    ];
    const to = stored([base, variant('70-os', { operatingSystems: ['coreos'] }, file('/etc/other', 'x'))]);
    const { disruption, changes, notes } = await diff(stored([]), to, { MachineConfiguration, Node });
    expect([disruption, changes.length]).toEqual(['drain', 1]);
    expect(notes.join('\n')).toMatch(
      /on debian[^]*other platforms[^]*1 node \(.*coreos.*\): 2 changes; drain/,
    );
  });
});

it('has no diff for what is not a rendered config in the cluster, and hands on a refusal', async () => {
  const config = stored([base]);
  expect(await diff(config, base)).toBeUndefined();
  expect(await diff(config, old([]), { MachineConfig: [config] })).toBeUndefined();
  await expect(diff(config, config, { MachineConfig: 403 })).rejects.toMatchObject({ code: 403 });
});
