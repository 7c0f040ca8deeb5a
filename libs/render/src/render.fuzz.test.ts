import { gunzipSync, gzipSync } from 'node:zlib';
import { encodeDataUrl, hasErrors } from '@hostkeel/ignition';
import { fuzzText, fuzzValue, ODD_KEYS } from '@hostkeel/testing/fuzz';
import { machineConfig, readData, render, withFiles } from '../test/configs.js';
import { splitKernelArguments } from './os-fields.js';
import { ORIGINS_ANNOTATION, recordedOrigins, withRecordedOrigins } from './recorded-origins.js';
import { adoptRendered, renderPool } from './render-pool.js';
import { resolveConfig } from './resolve.js';

const contents = { source: encodeDataUrl(gzipSync('a')), compression: 'gzip' };
const systemd = {
  units: [
    {
      name: 'a.service',
      enabled: true,
      contents: '[Install]\nWantedBy=b.target',
      dropins: [{ name: 'c.conf', contents: '[Unit]' }],
    },
  ],
};
const passwd = { users: [{ name: 'core', groups: ['wheel'], uid: 1000 }], groups: [{ name: 'ops' }] };
const storage = {
  files: [
    {
      path: '/etc/a',
      mode: 420,
      overwrite: true,
      user: { name: 'core' },
      contents,
      append: [{ source: 'data:,b' }],
    },
  ],
  directories: [{ path: '/etc/d', group: { id: 1 } }],
  links: [{ path: '/etc/l', target: '/etc/a' }],
};
const hostkeel = { variants: [{ when: {}, kernelArguments: ['b'] }] };
const base = machineConfig(
  '00-base',
  { storage, systemd, passwd },
  { kernelArguments: ['a="b c"'], extensions: ['usbguard'] },
);
const spec2 = {
  config: {
    ignition: { version: '2.2.0' },
    storage: { files: [{ filesystem: 'root', path: '/etc/a', append: true, contents }] },
    systemd,
    passwd,
  },
};
const specs = [base.spec, spec2, { ...base.spec, hostkeel }];

function merge(spec) {
  const { rendered, findings } = renderPool('worker', [base, { ...machineConfig('50-fuzz'), spec }]);
  expect(rendered === undefined).toBe(hasErrors(findings));
  if (rendered)
    expect(adoptRendered(rendered).findings.filter(({ severity }) => severity === 'error')).toEqual([]);
  return rendered;
}

it('renders Ignition 2 and 3 to a valid config, or gives an error', () => {
  for (const spec of specs) expect(merge(spec)).toBeDefined();
  fuzzValue(specs, merge);
});

it('takes any text as a path, a name or a source', () => {
  fuzzText(['/etc/a/b.conf', 'a@b.service', 'https://a.example/b', 'template:,{{node.name}}'], (text) =>
    merge(
      machineConfig('any', {
        storage: { files: [{ path: text }, { path: '/etc/z', contents: { source: text } }] },
        systemd: { units: [{ name: text }] },
        passwd: { users: [{ name: text }] },
      }).spec,
    ),
  );
});

it('loses nothing but white space from kernel arguments', () => {
  fuzzText(['quiet a="b c" "d=e f"'], (text) => {
    expect(splitKernelArguments([text]).join('').replace(/\s+/g, '')).toBe(text.replace(/\s+/g, ''));
  });
});

it('reads a record of origins, or does without', () => {
  const { rendered, provenance } = render(base);
  const packed = withRecordedOrigins(rendered, provenance).metadata.annotations[ORIGINS_ANNOTATION];
  const read = (text) =>
    recordedOrigins({ metadata: { name: 'a', annotations: { [ORIGINS_ANNOTATION]: text } } });
  expect(read(packed).size).toBeGreaterThan(0);
  fuzzText([packed], read);
  fuzzValue([JSON.parse(gunzipSync(Buffer.from(packed, 'base64')).toString())], (value) =>
    read(gzipSync(JSON.stringify(value)).toString('base64')),
  );
});

it('abridges a flood of findings, and loses no error in it', () => {
  const config = machineConfig('many', {}, { kernelArguments: Array(150_000).fill('"'), kernelType: 'x' });
  const { rendered, findings } = renderPool('worker', [config]);
  expect([rendered, findings.length]).toEqual([undefined, 10_001]);
  expect(findings.at(-1).message).toMatch(/^at least 140001 more/);
});

it.each(ODD_KEYS)('takes %s as the name of a pool, a user, a unit and a file', async (name) => {
  const sections = {
    passwd: { users: [{ name }] },
    systemd: { units: [{ name: `${name}.service`, mask: true }] },
  };
  const { rendered } = renderPool(name, [
    machineConfig(name, sections),
    withFiles('b', { path: `/etc/${name}` }),
  ]);
  expect(await resolveConfig(rendered, readData)).toMatchObject({
    users: [{ name }],
    units: [{ name: `${name}.service` }],
    files: [{ path: `/etc/${name}` }],
  });
});
