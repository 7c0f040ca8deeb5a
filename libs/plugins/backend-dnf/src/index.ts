import { unlessInterrupted } from '@hostkeel/host-model';
import { definePlugin, type PackageBackEnd, PLUGIN_API_VERSION } from '@hostkeel/plugin-api';
import { extensionPackages, kernelPackages } from '@hostkeel/profiles';
import { Dnf } from './dnf.js';
import { DNF_CONF } from './holds.js';
import { byName, readInstalled } from './installed.js';
import { resolvePackages } from './resolve.js';
import { upgrades } from './upgrades.js';

const DIGESTS = new Map([
  [32, 'md5sum'],
  [64, 'sha256sum'],
  [128, 'sha512sum'],
]);

const packages: PackageBackEnd = {
  holdsIn: DNF_CONF,
  async installed(host) {
    const dnf = await Dnf.on(host);
    return dnf && byName(await readInstalled(dnf));
  },
  packagesOf: (wanted) =>
    Promise.resolve(
      'extension' in wanted
        ? extensionPackages(wanted.extension, 'rpm')
        : kernelPackages(wanted.kernelType, 'rpm'),
    ),
  async resolve(request, host) {
    const dnf = await Dnf.on(host);
    if (!dnf) throw new Error('the host no longer has dnf');
    return resolvePackages(dnf, request);
  },
  async ships(path, host) {
    const query = ['rpm', '-qf', '--qf', '[%{FILEDIGESTS} %{FILENAMES}\n]', '--', path];
    const lines = (await host.run(query).catch(unlessInterrupted(() => ''))).split('\n');
    const digest = lines.find((line) => line.slice(line.indexOf(' ') + 1) === path)?.split(' ')[0] ?? '';
    const program = DIGESTS.get(digest.length);
    return (
      program !== undefined &&
      (await host.run([program, '--', path]).catch(unlessInterrupted(() => ''))).includes(digest)
    );
  },
};

export default definePlugin({
  name: 'backend-dnf',
  apiVersion: PLUGIN_API_VERSION,
  provide: () => ({ backEnds: [{ name: 'dnf', packages, upgrades }] }),
});
