import fc from 'fast-check';
import { publicKey } from '../../../ignition/test/configs.js';
import { run } from '../test/run.js';

const file = (fields) => `files: [{path: /a, ${fields}}]`;
const key = publicKey(1);

const MISTAKES = [
  ['nodeSelektor: {}', 'nodeSelektor', 'did you mean "nodeSelector"'],
  ['nodeSelector: {disk: ssd}', 'nodeSelector.disk', 'under "matchLabels"'],
  ['nodeSelector: {}', 'nodeSelector', 'is empty'],
  ['nodeSelector: {matchLabels: {gpu: true}}', 'nodeSelector.matchLabels.gpu', 'in quotes'],
  ['pools: []', 'pools', 'is empty'],
  ['pools: [Big_Pool]', 'pools[0]', 'cannot name a pool'],
  ['files: [null]', 'files[0]', 'must be a mapping'],
  ['files: [{contents: a}]', 'files[0].path', 'missing'],
  ['files: [{path: a, contents: a}]', 'files[0].path', 'relative'],
  ['files: [{path: /var/lib/hostkeel/a, absent: true}]', 'files[0].path', 'belongs to Hostkeel'],
  [file('content: a'), 'files[0].content', 'did you mean "contents"'],
  [file('mode: "0644"'), 'files[0]', 'add one of contents'],
  [file('contents: a, link: /b'), 'files[0].link', 'exclude each other'],
  [file('line: a, mode: "0644"'), 'files[0].mode', 'not with line'],
  [file('contents: on'), 'files[0].contents', 'YAML reads on'],
  [file('contents: a, mode: 644'), 'files[0].mode', 'write "0644"'],
  [file('contents: a, mode: 400'), 'files[0].mode', 'write "0400"'],
  [file('contents: a, mode: u+x'), 'files[0].mode', 'is no mode'],
  [file('contents: a, user: -1'), 'files[0].user', 'no user or group id'],
  [file('template: "{{ node.nme }}"'), 'files[0].template', 'line 1'],
  [file('url: "https://example.com/a"'), 'files[0].url', 'pinned'],
  [file(`url: "https://", hash: sha256-${'a'.repeat(64)}`), 'files[0].url', 'malformed'],
  [file('from: {}'), 'files[0].from', 'either secret or configMap'],
  [file('from: {secret: {name: ns/a, key: k}}'), 'files[0].from.secret.name', 'the name alone'],
  [file('from: {configmap: {name: a, key: k}}'), 'files[0].from.configmap', 'did you mean "configMap"'],
  [file('link: ""'), 'files[0].link', 'no usable target'],
  ['files: [{path: /a, link: /b}, {path: /a, contents: a}]', 'files[1].path', 'repeats spec.files[0].path'],
  ['files: [{path: /a, block: a}, {path: /a, block: b}]', 'files[1]', 'a name of its own'],
  ['files: [{path: /a, contents: a}, {path: /a, line: b}]', 'files[1]', 'set by spec.files[0]'],
  [
    'files: [{path: /z, absent: true}, {path: /a, contents: a}, {path: /a/b, contents: b}]',
    'files[2].path',
    'see spec.files[1]',
  ],
  [file('contents: a, restart: app'), 'files[0].restart', 'did you mean "app.service"'],
  [file('contents: a, restart: a.service, actions: [{type: None}]'), 'files[0].actions', 'one form'],
  ['actions: [{type: restart}]', 'actions[0].type', 'did you mean "Restart"'],
  ['actions: [{type: Restart}]', 'actions[0]', 'the unit is missing'],
  ['actions: [{type: None}, {type: Drain}]', 'actions', 'the only action'],
  ['units: [{name: app, mask: true}]', 'units[0].name', '.service'],
  ['units: [{name: a.service, restart: a.service}]', 'units[0]', 'nothing is said'],
  ['units: [{name: a.service, dropins: [{name: b, contents: ""}]}]', 'units[0].dropins[0].name', '.conf'],
  [`users: [{name: a, sshKeys: ["${key.slice(0, -8)}"]}]`, 'users[0].sshKeys[0]', 'cut short'],
  [
    `users: [{name: a, sshKeys: ["${key}"], absentKeys: ["${key} x"]}]`,
    'users[0].absentKeys[0]',
    'sshKeys too',
  ],
  ['users: [{name: a, exclusiveKeys: true}]', 'users[0].exclusiveKeys', 'locks the user out'],
  ['users: [{name: a, groups: [b, "c:d"]}]', 'users[0].groups[1]', 'cannot name an account'],
  ['sysctls: {a: off}', 'sysctls.a', 'YAML reads on'],
  ['sysctls: {a: 18446744073692774399}', 'sysctls.a', 'in quotes'],
  ...['__proto__', 'constructor'].flatMap((odd) => [
    [`${odd}: 1`, odd, 'no field here'],
    [`sysctls: {${odd}: 1}`, `sysctls.${odd}`, 'such as vm.swappiness'],
    [`sysctls: {${odd}: off}`, `sysctls.${odd}`, 'YAML reads on'],
  ]),
  ['nodeSelector: {matchLabels: {a: b, __proto__: c}}', 'nodeSelector', 'no label can have'],
  ['sysctls: {swappiness: 1}', 'sysctls.swappiness', 'such as vm.swappiness'],
  ['sysctls: {a: 0.5}', 'sysctls.a', 'in quotes'],
  ['sysctls: {vm.swappiness: null}', 'sysctls["vm.swappiness"]', 'no value'],
  ['sysctls: {vm.swappiness: "1\\n2"}', 'sysctls["vm.swappiness"]', 'one line'],
  ['modules: [{name: a-b}, {name: a_b, state: Blocked}]', 'modules[1].name', 'repeats'],
  ['modules: [{name: a, parameters: {b: Y}}]', 'modules[0].parameters.b', 'in quotes'],
  ['packages: [htop]', 'packages[0]', '- name: PACKAGE'],
  ['packages: [{name: "a b"}]', 'packages[0].name', 'cannot name a package'],
  ['checks: [{name: a, command: curl localhost}]', 'checks[0].command', '[sh, -c'],
  ['checks: [{name: a, command: []}]', 'checks[0].command', 'name a program'],
  ['checks: [{name: a, command: [a], timeoutSeconds: 0}]', 'checks[0].timeoutSeconds', 'or more'],
];

it.each(MISTAKES)('refuses %s at its own field', async (spec, path, words) => {
  const variants = spec.startsWith('node') ? [spec] : [spec, `nodeSelector: {matchLabels: {a: b}}, ${spec}`];
  for (const each of variants) {
    const { configs, said } = await run(each);
    expect(configs).toBeUndefined();
    expect(said).toEqual([expect.stringContaining(`error spec.${path}: `)]);
    expect(said[0]).toContain(words);
  }
});

it('warns of a pool that does not exist', async () => {
  expect((await run('pools: [wroker]')).said).toEqual([expect.stringMatching(/^warning.*mean "worker"/)]);
});

it.each([
  [file('contents: KEY'), 'Secret'],
  [file('block: KEY'), 'Secret'],
  ['files: [{path: KEY}]', 'Secret'],
  ['sysctls: {KEY: 1}', 'Secret'],
  ['users: [{name: a, sshKeys: [KEY]}]', 'the .pub file'],
])('refuses a private key in %s, and shows none of it', async (spec, mend) => {
  const { said } = await run(spec.replace('KEY', '"-----BEGIN OPENSSH PRIVATE KEY-----\\ncanary"'));
  expect(said).toEqual([expect.stringContaining(mend)]);
  expect(said[0]).not.toMatch(/canary|BEGIN/);
});

it('never fails, whatever the fields hold', async () => {
  const value = fc.constantFrom(
    '',
    '/a',
    '/a/b',
    'a',
    'a.service',
    'a\nb',
    '__proto__',
    0,
    -1,
    true,
    [],
    ['a'],
    {},
  );
  const entries = (fields) =>
    fc.array(fc.dictionary(fc.constantFrom(...fields.split(' ')), value, { maxKeys: 3 }), { maxLength: 2 });
  const specs = fc.oneof(
    fc.record({ files: entries('path contents line replaces block name link absent mode user restart') }),
    fc.record({ units: entries('name contents enabled restart') }),
    fc.record({ users: entries('name sshKeys absentKeys exclusiveKeys absent uid') }),
    fc.record({ modules: entries('name parameters'), checks: entries('name command timeoutSeconds') }),
  );
  await fc.assert(
    fc.asyncProperty(specs, async (spec) => {
      const { configs, said } = await run(JSON.stringify(spec).slice(1, -1));
      expect(configs === undefined).toBe(said.some((line) => line.startsWith('error spec.')));
    }),
    { numRuns: 300, seed: 1 },
  );
});
