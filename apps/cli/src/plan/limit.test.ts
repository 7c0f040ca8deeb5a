import { config, directoryOf, hostkeel, manifest, withFile } from '../../test/cli.js';
import { hostConfig, plan } from '../../test/plans.js';

const costing = (...actions) =>
  withFile('50-a', 'a') +
  manifest({
    apiVersion: 'operator.openshift.io/v1',
    kind: 'MachineConfiguration',
    metadata: { name: 'cluster' },
    spec: { nodeDisruptionPolicy: { files: [{ path: '/etc/a', actions }] } },
  });
const RESTART = { type: 'Restart', restart: { serviceName: 'a.service' } };

it.each([
  ['no action', costing({ type: 'None' }), [0, 0, 0]],
  ['a sysctl', hostConfig({ sysctls: { 'vm.swappiness': 1 } }), [0, 0, 0]],
  ['a reload', costing({ type: 'Reload', reload: { serviceName: 'a.service' } }), [3, 0, 0]],
  ['a daemon-reload', costing({ type: 'DaemonReload' }), [3, 0, 0]],
  ['a restart', costing(RESTART), [3, 0, 0]],
  ['a drain', costing({ type: 'Drain' }, RESTART), [3, 3, 0]],
  ['a reboot that the host may ask for', hostConfig({ upgrade: { id: 'a', scope: 'all' } }), [3, 3, 3]],
  ['a reboot', config('nosmt'), [3, 3, 3]],
])('judges %s', async (_, now, expected) => {
  const statuses = [];
  for (const limit of ['none', 'restart', 'drain'])
    statuses.push((await plan('', now, '--max-disruption', limit)).status);
  expect(statuses).toEqual(expected);
});

it.each(['text', 'json', 'markdown', 'html'])(
  'prints %s as usual, and names only what exceeds',
  async (format) => {
    const now = costing(RESTART) + config('nosmt');
    expect(await plan('', now, '-o', format, '--max-disruption', 'restart')).toEqual({
      status: 3,
      out: (await plan('', now, '-o', format)).out,
      err: 'pool worker exceeds --max-disruption restart: drain, reboot\n  + karg nosmt (nosmt): drain, reboot\n',
    });
  },
);

it('counts a change for some nodes, unless the chosen node is none of them', async () => {
  const now = hostConfig({
    nodeSelector: { matchLabels: { gpu: 'a' } },
    files: [{ path: '/etc/a', contents: 'a' }],
  });
  expect(await plan('', now, '--max-disruption', 'drain')).toMatchObject({
    status: 3,
    err: expect.stringContaining('drain, reboot; only on nodes with gpu=a'),
  });
  expect((await plan('', now, '--max-disruption', 'none', '--node-label', 'gpu=b')).status).toBe(0);
});

it.each([
  ['zone', 3, 'only on nodes with gpu=a,zone=b'],
  ['gpu', 0, ''],
])('counts a new winner between gpu=a and %s=b if one node can be both', async (key, status, cause) => {
  const setting = (name, matchLabels, contents) =>
    hostConfig({ nodeSelector: { matchLabels }, files: [{ path: '/etc/a', contents }] }, name);
  const both = (name) => setting('m', { gpu: 'a' }, 'one') + setting(name, { [key]: 'b' }, 'two');
  expect(await plan(both('z'), both('a'), '--max-disruption', 'drain')).toMatchObject({
    status,
    err: expect.stringContaining(cause),
  });
});

it('judges a host by what would really change on it', async () => {
  const root = directoryOf({});
  const run = (...args) => hostkeel([...args, '-f', '-', '--root', root], withFile('50-a', 'a'));
  expect((await run('plan', '--max-disruption', 'drain')).status).toBe(3);
  await run('apply');
  expect((await run('plan', '--max-disruption', 'none')).status).toBe(0);
});

it('names the levels when it is given another', async () => {
  expect(await plan('', config('a'), '--max-disruption', 'reboot')).toMatchObject({
    status: 2,
    err: expect.stringContaining('none, restart, drain'),
  });
});
