import { hasErrors } from '@hostkeel/ignition';
import { fuzzValue } from '@hostkeel/testing/fuzz';
import { translateButane } from './translate.js';

const sections = {
  storage: { files: [{ path: '/a', mode: 420, contents: { inline: 'a' }, append: [{ local: 'b' }] }] },
  systemd: { units: [{ name: 'a.service', contents_local: 'c' }] },
  passwd: { users: [{ name: 'core', ssh_authorized_keys_local: ['d'] }] },
};
const metadata = { name: 'a', labels: { 'machineconfiguration.openshift.io/role': 'worker' } };
const samples = [
  { variant: 'fcos', version: '1.5.0', kernel_arguments: { should_exist: ['a'] }, ...sections },
  {
    variant: 'openshift',
    version: '4.14.0',
    metadata,
    openshift: { fips: true },
    storage: { files: [{ path: '/a' }] },
  },
];

it('translates anything, or gives an error', () => {
  const translate = (value) =>
    translateButane({ ...value }, { name: 'a.bu', readLocal: () => Buffer.from('x') });
  for (const sample of samples) expect(translate(sample).config).toBeDefined();
  fuzzValue(samples, (value) => {
    const { config, findings } = translate(value);
    expect(config === undefined).toBe(hasErrors(findings));
  });
});
