import { config, fixture, hostkeel, pool, withFile, withIgnition } from '../../test/cli.js';
import { plan } from '../../test/plans.js';

async function changesByPool(old: string, now: string) {
  const { pools } = JSON.parse((await plan(old, now, '-o', 'json')).out);
  return Object.fromEntries(
    pools.map(({ name, changes }) => [name, changes.map((each) => `${each.change} ${each.name}`)]),
  );
}

it('shows each change with its config, its cost and a diff', async () => {
  const { status, out } = await hostkeel([
    'plan',
    '-f',
    fixture('new'),
    '--from',
    fixture('old'),
    '--pool',
    'infra',
  ]);
  expect(status).toBe(0);
  expect(out.replace(/[0-9a-f]{32}/g, 'HASH')).toBe(`Pool infra: rendered-infra-HASH -> rendered-infra-HASH
  ~ file  /etc/chrony.conf     (50-time)       drain, reboot (no rule matches; the preset chrony would avoid this)
      mode: 0644 -> 0600
      @@ -1,2 +1,2 @@
      -pool a.example.com iburst
      +pool b.example.com iburst
       makestep 1 3
  - file  /etc/motd            (50-time)       drain, reboot (no rule matches)
  + unit  clock-check.service  (50-time)       drain, reboot (no rule matches)
      enabled: true
      +[Service]
      +ExecStart=/usr/bin/chronyc waitsync
      +[Install]
      +WantedBy=multi-user.target
  + karg  hugepages=512        (60-hugepages)  drain, reboot (OS changes always reboot)
4 changes. On each node: drain, reboot.
`);
});

it('prints the JSON that scripts depend on', async () => {
  const master = config('m', 'master');
  const { out } = await plan(
    withFile('50-app', 'a') + master,
    withFile('50-app', 'b') + master,
    '-o',
    'json',
  );
  expect(JSON.parse(out)).toEqual({
    pools: [
      { name: 'master', drain: false, actions: [{ type: 'None' }], changes: [] },
      {
        name: 'worker',
        drain: true,
        actions: [{ type: 'Reboot' }],
        changes: [
          { kind: 'file', name: '/etc/a', change: 'modified', source: '50-app', rule: 'no rule matches' },
        ],
      },
    ],
  });
});

it('says so when nothing changes', async () => {
  expect((await plan(config('a'), config('a'))).out).toMatch(
    /^Pool worker: rendered-worker-\w+\nNo changes\.\n$/,
  );
});

it.each([
  ['', config('a'), { worker: ['added a'] }],
  [config('a', 'master'), '', { master: ['removed a'] }],
  [config('w') + config('i', 'infra'), config('w'), { infra: ['removed i'], worker: [] }],
  [
    config('w'),
    config('w') + config('g', 'gpu') + pool('ml', 'worker', 'gpu'),
    { ml: ['added g'], worker: [] },
  ],
])('covers every pool that either side touches in case %#', async (old, now, expected) => {
  expect(await changesByPool(old, now)).toEqual(expected);
});

it.each([
  [['--pool', 'worker'], { worker: ['added b'] }],
  [['--all'], { all: ['added b'] }],
])('takes the output of render %j as it is', async (args, expected) => {
  const old = config('a') + config('m', 'master');
  const { out } = await hostkeel(['render', '-f', '-', ...args], old + config('b'));
  expect(await changesByPool(old, out)).toEqual(expected);
});

it.each([
  [withFile('a', Buffer.from([0, 1, 2])), /unset -> 3 bytes \(binary\)/],
  [withFile('a', 'x\n'.repeat(200_000)), /400000 bytes \(too large to show\)/],
  [withFile('a', 'x\n'.repeat(250)), /and 50 more lines/],
  [withFile('a', '\x1b[2J\tx\n'), /\+\\u001b\[2J\tx\n/],
  [withFile('a', 'root:$6$SECRETSALT$SECRETSECRETSECRET:1\n'), /\+root:\(password hash\):1/],
  [withFile('a', 'root:SECRET:1\n', '/etc/shadow'), /not shown/],
  [withFile('a', '-----BEGIN PRIVATE KEY-----\nSECRET\n'), /not shown/],
  [withFile('a', '{"auths": {"a": {"auth": "SECRET"}}}'), /not shown/],
  [
    withIgnition('a', { passwd: { users: [{ name: 'core', passwordHash: 'SECRET' }] } }),
    /passwordHash: changed \(not shown\)/,
  ],
])('summarises what it should not print in case %#', async (now, summary) => {
  const { out } = await plan('', now);
  expect(out).toMatch(summary);
  expect(out).not.toContain('SECRET');
});

it('warns that running nodes refuse a change to fips', async () => {
  expect((await plan('', config('a', 'worker', { fips: true }))).err).toMatch(
    /fips .*running nodes of worker refuse/,
  );
});

it.each([
  ['', '', /no MachineConfig/],
  [withFile('a', '', 'relative'), config('a'), /old\.yaml:1:\d+: error/],
  [config('a'), 'apiVersion: v1\nkind: MachineConfg', /did you mean/],
])('prints no plan for bad input %#', async (old, now, message) => {
  expect(await plan(old, now)).toEqual({ status: 1, out: '', err: expect.stringMatching(message) });
});
