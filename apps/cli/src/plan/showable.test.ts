import { hidePasswords } from '@hostkeel/host-model';
import { config, directoryOf, hostkeel, manifest, withFile, withIgnition } from '../../test/cli.js';
import { hostConfig, plan } from '../../test/plans.js';
import { FORMATS } from './print.js';

const HASH = '$6$HUSHSALT$HUSHHUSHHUSHHUSHHUSH';
const unit = (line) =>
  withIgnition('a', { systemd: { units: [{ name: 'a.service', contents: `[Service]\n${line}\n` }] } });
const karg = (argument) => config('a', 'worker', { kernelArguments: [argument] });
const fromSecret = (text) =>
  withIgnition('a', {
    storage: { files: [{ path: '/etc/a', mode: 0o644, contents: { source: 'secret:app/key' } }] },
  }) +
  manifest({
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name: 'app', labels: { 'hostkeel.dev/source': 'true' } },
    stringData: { key: text },
  });

it.each([
  ['a Secret', fromSecret('HUSH')],
  ['passwordHash', withIgnition('a', { passwd: { users: [{ name: 'core', passwordHash: 'HUSH' }] } })],
  ['a pull secret', withFile('a', '{"auths":{"r":{"auth":"HUSH"}}}')],
  ['a pull secret in a unit', unit('ExecStart=/bin/echo "{\\"auths\\":{\\"r\\":\\"HUSH\\"}}"')],
  ["k3s's registry login", withFile('a', 'configs:\n  r:\n    auth:\n      password: HUSH\n')],
  ["containerd's", withFile('a', '[plugins.cri.registry.configs."r".auth]\npassword = "HUSH"\n')],
  ['one behind a comment', withFile('a', 'auth:\n  # The mirror.\n  username: me\n  password: HUSH\n')],
  ['one on a line', withFile('a', 'auth: { username: me, password: HUSH }\n')],
  ['one in an inline table', withFile('a', 'auth = { username = "me", password = "HUSH" }\n')],
  ["dnf's proxy password", withFile('a', 'proxy_password=HUSH\n')],
  ['a proxy in YAML', withFile('a', 'https_proxy: me:HUSH@proxy:3128\n')],
  ['a header', withFile('a', 'authorization = "Basic HUSH"\n')],
  ['a private key', withFile('a', '-----BEGIN EC PRIVATE KEY-----\nHUSH\n')],
  ['a kubeconfig', withFile('a', 'user:\n  client-key-data: HUSH\n')],
  ["apt's logins", withFile('a', 'machine r login a password HUSH\n', '/etc/apt/auth.conf.d/r.conf')],
  ['a proxy URL', unit('Environment="HTTP_PROXY=http://me@corp:HUSH@HUSH@proxy:3128"')],
  ['a proxy with no scheme', withFile('a', 'https_proxy=me:HUSH@proxy:3128\n')],
  ['a hash in a unit', unit(`ExecStart=/sbin/usermod -p ${HASH.split('$').join('$$')} core`)],
  ['a hash in a script', withFile('a', `usermod -p "${HASH.split('$').join('\\$')}" core\n`)],
  ['a hash as a kernel argument', karg(`rootpw=${HASH}`)],
  ['a proxy as a kernel argument', karg('proxy=http://me:HUSH@proxy')],
  ['a credential as a kernel argument', karg('systemd.set_credential=passwd.plaintext-password.root:HUSH')],
  ['a check', hostConfig({ checks: [{ name: 'a', command: ['/bin/curl', 'https://me:HUSH@app/'] }] })],
  [
    'an edit',
    config('a', 'worker', { hostkeel: { edits: [{ path: '/etc/a', name: 'a', line: '{"auth": "HUSH"}' }] } }),
  ],
])('shows nothing of %s in any format, as it comes, changes or goes', async (_, secret) => {
  const other = withFile('a', 'plain');
  for (const format of FORMATS) {
    for (const [old, now] of [
      [other, secret],
      [secret, other],
      [secret, secret.replaceAll('HUSH', 'HUSH2')],
    ]) {
      const { status, out, err } = await plan(old, now, '-o', format, '--max-disruption', 'none');
      expect([0, 3].includes(status) || err).toBe(true);
      expect(out + err).not.toContain('HUSH');
    }
  }
});

it.each(FORMATS)('does not show in %s what a Secret has left on a host', async (format) => {
  const root = directoryOf({});
  expect((await hostkeel(['apply', '-f', '-', '--root', root], fromSecret('HUSH'))).status).toBe(0);
  const { out } = await hostkeel(['plan', '-f', '-', '--root', root, '-o', format], withFile('a', 'plain'));
  expect(out).toContain('/etc/a');
  expect(out).not.toContain('HUSH');
});

it('does not quote a hash that a host refuses', async () => {
  const { status, err } = await hostkeel(
    ['plan', '-f', '-', '--root', directoryOf({})],
    karg(`rootpw=${HASH}`),
  );
  expect([status, err]).toEqual([1, expect.not.stringContaining('HUSH')]);
});

it.each([
  'ExecStart=/bin/sh -c "echo $1 $$HOME"',
  'image=docker://registry:5000/os@sha256:abc',
  'ssh://git@example.com:22/a',
  '{"url":"http://a:80","mail":"me@example.com"}',
  'PasswordAuthentication no',
])('leaves %s alone', (text) => expect(hidePasswords(text)).toBe(text));

it.each(FORMATS)(
  'summarises binary and large files in %s, and lets no control character through',
  async (format) => {
    const odd = 'a\x1b[2J\x9b\u202e\r\x7f';
    const now =
      withFile('a', Buffer.from('\0HUSH')) +
      withFile('b', 'HUSH\n'.repeat(60_000), '/etc/b') +
      withFile('c', odd, '/etc/c\x9b\u202e');
    const { status, out, err } = await plan('', now, '-o', format, '--max-disruption', 'none');
    expect([status, out]).toEqual([3, expect.stringContaining('/etc/c\\u009b\\u202e')]);
    expect((out + err).replaceAll('\n', '')).not.toMatch(/HUSH|[\p{Cc}\p{Bidi_Control}]/u);
  },
);

it("takes no image's tag for a password", () => {
  expect(hidePasswords('docker://app:1.1@sha256:abcd')).toBe('docker://app:1.1@sha256:abcd');
});
