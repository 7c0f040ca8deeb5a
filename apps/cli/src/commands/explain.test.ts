import { gzipSync } from 'node:zlib';
import { config, hostkeel, manifest, withFile, withIgnition } from '../../test/cli.js';
import { nodeText } from '../explain/node-command.js';

const text = (input, path = '/etc/a', ...args) =>
  hostkeel(['explain', 'file', path, '-f', '-', ...args], input);
const json = async (input, path = '/etc/a', ...args) =>
  JSON.parse((await text(input, path, '-o', 'json', ...args)).out);
const data = (contents) => ({ source: `data:,${encodeURIComponent(contents)}` });
const file = (name, fields) => withIgnition(name, { storage: { files: [{ path: '/etc/a', ...fields }] } });
const unit = (name, fields) =>
  withIgnition(name, { systemd: { units: [{ name: 'app.service', ...fields }] } });
const extras = (name, additions) => config(name, 'worker', { hostkeel: additions });
const ours = (kind, spec) =>
  manifest({ apiVersion: 'hostkeel.dev/v1alpha1', kind, metadata: { name: 'mine' }, spec });
const presets = (...names) => ours('RolloutPolicy', { pools: ['worker'], presets: names });
const outcomes = ({ configs }) =>
  configs
    .flatMap(({ config, fields }) => fields.map(({ field, outcome }) => `${config} ${field} ${outcome}`))
    .sort();

it('shows the final file, and which config won each field', async () => {
  const input =
    file('30-more', { append: [data('three\n')] }) +
    file('10-base', { contents: data('one\n'), mode: 0o600, user: { name: 'app' } }) +
    file('20-site', { contents: data('second\n'), mode: 0o600 });
  const { status, out } = await text(input, '/etc//a');
  expect(status).toBe(0);
  expect(out).toContain('A file, mode 0600, owner app:root.\n\nContents\n  | second\n  | three\n');
  expect(out).toMatch(/10-base \(.*:3\)[^]*4 bytes +overridden by 20-site[^]*20-site \([^]*30-more \(/);
  expect(out).toContain('Changing it costs\n  drain, reboot (no rule matches)\n');
  expect(outcomes(await json(input))).toEqual([
    '10-base contents overridden',
    '10-base mode same',
    '10-base user wins',
    '20-site contents wins',
    '20-site mode wins',
    '30-more append adds',
  ]);
});

it('knows the same bytes in another encoding', async () => {
  const packed = { source: `data:;base64,${gzipSync('x').toString('base64')}`, compression: 'gzip' };
  const found = await json(withFile('a', 'x') + file('b', { contents: packed }));
  expect([found.contents.text, outcomes(found)]).toEqual(['x', ['a contents same', 'b contents wins']]);
});

it('lets a link replace a file, and inherit nothing', async () => {
  const link = withIgnition('b', { storage: { links: [{ path: '/etc/a', target: '/opt/a' }] } });
  const found = await json(file('a', { user: { name: 'app' } }) + link);
  expect(found).toMatchObject({ kind: 'link', target: '/opt/a', user: 'root' });
  expect(outcomes(found)).toEqual(['a user overridden', 'b target wins']);
});

it.each([
  [
    withIgnition('a', { storage: { directories: [{ path: '/etc/a', mode: 0o750 }] } }),
    'A directory, mode 0750',
  ],
  [file('a', { append: [data('x')] }), "Added to the host's own contents\n  | x"],
  [extras('a', { absent: [{ path: '/etc/a' }] }), 'Declared absent'],
  [
    extras('a', { edits: [{ path: '/etc/a', name: 'x', line: 'X no', replaces: 'X' }] }),
    'starts with X\n  | X no',
  ],
  [file('a', { append: [data('x')] }), "A file, the host's mode, the host's owner."],
  [withFile('a', ''), '(empty)'],
  [withFile('a', Buffer.from([0, 1, 2])), '(3 bytes: binary)'],
  [withFile('a', 'x'.repeat(300_000)), 'too large to show'],
  [withFile('a', 'x\n'.repeat(250)), '50 more lines'],
])('describes each kind of entry (%#)', async (input, words) => {
  expect((await text(input)).out).toContain(words);
});

it('explains a unit by its name, and a drop-in by its path', async () => {
  const dropins = (contents) => [{ name: '10-a.conf', contents }];
  const input =
    unit('a', { contents: '[Service]\nExecStart=/bin/a\n', dropins: dropins('[Unit]\n') }) +
    unit('b', { enabled: false, dropins: dropins('[Service]\n') });
  expect(await json(input, 'app.service')).toMatchObject({
    kind: 'unit',
    enabled: false,
    dropins: ['10-a.conf'],
  });
  const dropin = await json(input, '/etc/systemd/system/app.service.d/10-a.conf');
  expect(dropin).toMatchObject({ kind: 'dropin', contents: { text: '[Service]\n' } });
  expect(outcomes(dropin)).toEqual(['a contents overridden', 'b contents wins']);
});

it('lists a variant for other nodes, and applies it for one of them', async () => {
  const storage = { files: [{ path: '/etc/a', contents: data('gpu') }] };
  const when = { nodeSelector: { matchLabels: { gpu: 'yes' } } };
  const input =
    file('a', { contents: data('plain'), append: [data('+')] }) +
    extras('b', { variants: [{ when, config: { ignition: { version: '3.5.0' }, storage } }] });
  expect((await text(input)).out).toMatch(/\| plain\+[^]*for nodes with gpu=yes, so not this one/);
  const found = await json(input, '/etc/a', '--node-label', 'gpu=yes');
  expect(found.contents.text).toBe('gpu');
  expect(outcomes(found)).toEqual(['a append overridden', 'a contents overridden', 'b contents wins']);
});

it("names a generator, fills its template, and follows the config's own action", async () => {
  const input = ours('HostConfig', {
    pools: ['worker'],
    restart: 'app.service',
    files: [{ path: '/etc/a', template: 'I am {{ node.name }}' }],
    sysctls: { 'vm.swappiness': '10' },
  });
  expect(await json(input)).toMatchObject({
    contents: { text: 'I am {{ node.name }}', template: true },
    configs: [{ generatedBy: expect.stringContaining('hostconfigs/mine') }],
    cost: { drain: false, actions: [{ type: 'Restart', serviceName: 'app.service' }] },
  });
  expect((await json(input, '/etc/a', '--node', 'n1')).contents.text).toBe('I am n1');
  expect(await json(input, '/etc/sysctl.d/zz-hostkeel.conf')).toMatchObject({
    kind: 'derived',
    configs: [{ fields: [{ field: 'vm.swappiness', value: '10' }] }],
    cost: { drain: false },
  });
});

it('gives the cost under the presets, or names the one that would be cheaper', async () => {
  const input = withFile('a', 'x');
  expect((await text(input, '/etc/chrony.conf')).out).toContain('The preset chrony would avoid this;');
  expect((await json(input + presets('chrony'), '/etc/chrony.conf')).cost).toMatchObject({
    drain: false,
    rule: 'preset chrony',
  });
  expect((await text(input, '/etc/sysctl.d/a.conf')).out).toContain('The preset sysctl would avoid this for');
  expect((await text(input + presets('sysctl'), '/etc/sysctl.d/a.conf')).out).toMatch(
    /At best.*restart systemd-sysctl.*\n.*At worst: drain, reboot \(preset sysctl: a key that goes/,
  );
});

it('says that a path is not managed, and suggests near ones', async () => {
  const input = withFile('a', 'x', '/etc/app/main.conf') + withFile('b', 'x', '/opt/other');
  for (const path of ['/etc/app/mian.conf', '/etc/app', '/srv/main.conf'])
    expect(await json(input, path)).toMatchObject({
      kind: 'unmanaged',
      near: ['/etc/app/main.conf'],
      cost: { drain: true },
    });
});

it.each([
  ['a password hash', withFile('a', 'u:$6$saltsalt$HIDDENHIDDENHIDDEN:1')],
  ["a proxy's password", withFile('a', 'proxy=http://me:HIDDEN@proxy')],
  ['a private key', withFile('a', '-----BEGIN OPENSSH PRIVATE KEY-----\nHIDDEN\n')],
  ['registry credentials', withFile('a', '{"auths":{"r":{"auth":"HIDDEN"}}}')],
  ['an overridden file', withFile('a', 'HIDDEN') + withFile('b', 'x')],
  ['what goes with a Secret', file('a', { contents: { source: 'secret:s/k' }, append: [data('HIDDEN')] })],
  [
    'a hash in an edit',
    extras('a', { edits: [{ path: '/etc/a', name: 'x', line: 'p $6$saltsalt$HIDDENHIDDENHIDDEN' }] }),
  ],
  [
    "a URL's token",
    file('a', {
      contents: {
        source: 'https://example.com/a?t=HIDDEN',
        verification: { hash: `sha256-${'0'.repeat(64)}` },
      },
    }),
  ],
])('never shows %s', async (_, input) => {
  for (const format of ['text', 'json']) {
    const { status, out, err } = await text(input, '/etc/a', '-o', format);
    expect(status).toBe(0);
    expect(out + err).not.toContain('HIDDEN');
  }
});

it('keeps control characters text', async () => {
  const raw = 'a\x1b[2J\x9b\rb';
  const printed = [
    (await text(withFile('a', raw))).out,
    (await text(withFile('a', raw), '/etc/a', '-o', 'json')).out,
    (await text(withFile('a', 'x'), `/${raw}`)).out,
    nodeText({ node: 'n', reason: 'Refused', membership: [], state: [raw], next: [] }),
  ];
  for (const out of printed) expect(out).toMatch(/a\\u001b\[2J\\u009b\\(u000d|r)b/);
});

it.each([
  [['file', 'etc/a', '-f', '-'], 'no absolute path'],
  [['file', '/etc/a'], 'give --pool'],
  [['file', '/etc/a', '-f', '-', '--context', 'x'], 'uses no cluster'],
  [['node'], 'name'],
])('refuses %j', async (args, words) => {
  expect(await hostkeel(['explain', ...args])).toMatchObject({
    status: 2,
    err: expect.stringContaining(words),
  });
});
