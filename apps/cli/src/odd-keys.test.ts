import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { HOSTKEEL_GROUP } from '@hostkeel/api';
import { formatAuthFile, mergeAuthFiles, parseAuthFile } from '@hostkeel/credentials';
import { readScc } from '@hostkeel/scc';
import { scc } from '../../../libs/scc/test/sccs.js';
import { config, directoryOf, hostkeel, manifest } from '../test/cli.js';

const object = (kind, spec, rest = {}) => manifest({ kind, metadata: { name: 'a' }, spec, ...rest });
const hostConfig = (spec) => object('HostConfig', spec, { apiVersion: `${HOSTKEEL_GROUP}/v1alpha1` });
const WORKERS = { matchLabels: { 'pools.operator.machineconfiguration.openshift.io/worker': '' } };
const kubelet = (kubeletConfig, machineConfigPoolSelector = WORKERS) =>
  object('KubeletConfig', { machineConfigPoolSelector, kubeletConfig });
const variant = (fields) => config('a', 'worker', { hostkeel: { variants: [fields] } });

const selector = { matchLabels: { ...WORKERS.matchLabels, ['__proto__']: 'a' } };

it.each([
  ['a pool', object('MachineConfigPool', { machineConfigSelector: selector })],
  ['a KubeletConfig', kubelet({ maxPods: 100 }, selector)],
  ['a variant', variant({ when: { nodeSelector: selector }, kernelArguments: ['a'] })],
])('refuses __proto__ in the selector of %s', async (_, input) => {
  const { status, out, err } = await hostkeel(['lint', '-f', '-'], config('b') + input);
  expect([status, out + err]).toEqual([1, expect.stringContaining('"__proto__", which no label can have')]);
});

describe.each(['__proto__', 'constructor'])('the key %s', (key) => {
  const odd = { [key]: 'a' };

  it.each([
    ["the kubelet's settings", kubelet(odd)],
    ["the kubelet's thresholds", kubelet({ evictionHard: { [key]: '1Gi' } })],
    ["the kubelet's reservations", kubelet({ systemReserved: { [key]: '1' } })],
    ["a variant's Ignition", variant({ config: { ignition: { version: '3.5.0' }, ...odd } })],
  ])('is pointed out in %s', async (_, input) => {
    const { out, err } = await hostkeel(['lint', '-f', '-'], input);
    expect(out + err).toContain(`"${key}"`);
  });

  it("stays in an SCC's metadata, and is pointed out among its fields", () => {
    const metadata = { name: 'a', labels: odd, annotations: odd };
    const read = readScc({ ...scc({ metadata }), ...odd });
    expect(JSON.stringify(read.scc.metadata)).toBe(JSON.stringify(metadata));
    expect(read.findings).toMatchObject([{ severity: 'warning', path: [key] }]);
  });

  it('stays in a pull secret', () => {
    const text = JSON.stringify({ auths: { [key]: { auth: btoa('a:b'), ...odd } } });
    expect(formatAuthFile(mergeAuthFiles([parseAuthFile(text).file]))).toBe(text);
  });

  it("reaches a host as a module's parameter, and is read back from its state", async () => {
    const root = directoryOf({ 'etc/os-release': 'ID=debian\n' });
    const apply = (parameters) =>
      hostkeel(
        ['apply', '-f', '-', '--root', root],
        hostConfig({ modules: [{ name: 'dummy', parameters }] }),
      );
    expect(await apply(odd)).toMatchObject({ status: 0, err: expect.stringContaining('Applied') });
    const directory = join(root, 'etc/modprobe.d');
    const options = () =>
      readdirSync(directory)
        .map((name) => readFileSync(join(directory, name), 'utf8'))
        .join('');
    expect(options()).toContain(`dummy ${key}=a`);
    expect(await apply(odd)).toMatchObject({ status: 0, err: expect.not.stringContaining('Applied') });
    expect(await apply({ b: 'c' })).toMatchObject({ status: 0 });
    expect(options()).not.toContain(key);
  });
});
