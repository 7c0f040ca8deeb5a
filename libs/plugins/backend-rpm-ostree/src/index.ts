import {
  definePlugin,
  type Deployment,
  type ImageBackEnd,
  OSTREE_SWAP,
  ostreePlace,
  ostreeSwitch,
  pinnedImage,
  PLUGIN_API_VERSION,
  PULL_TIMEOUT_MS,
} from '@hostkeel/plugin-api';
import * as z from 'zod';
import { layeredEntry, layersOf, readDeployments, readStatus } from './deployments.js';
import { kernelArgumentsOf } from './kernel-arguments.js';
import { fingerprint } from './layers.js';
import { packages } from './packages.js';
import { upgrades } from './upgrades.js';

const SIGNED = 'ostree-image-signed:';

/** A reference is a way to verify, a transport and a name. The short forms imply the transport. */
const REFERENCE =
  /^(?<prefix>ostree-unverified-registry:|ostree-remote-registry:[^:]+:|(?:ostree-unverified-image|ostree-image-signed|ostree-remote-image:[^:]+):(?:docker:\/\/|registry:|(?<local>[^:]+):))(?<name>.+)$/;

const entry = layeredEntry.extend({
  osname: z.string(),
  serial: z.number(),
  origin: z.string().optional(),
  'base-commit-meta': z.object({ 'ostree.container.image-config': z.string().optional() }).optional(),
  'finalization-locked': z.boolean().optional(),
  'container-image-reference': z.string().optional(),
  'container-image-reference-digest': z.string().optional(),
});

const imageConfig = z.object({ architecture: z.string().optional() });

function deploymentOf(given: z.infer<typeof entry>): Deployment {
  const place = {
    ...ostreePlace(given.osname, given.checksum, given.serial),
    layers: fingerprint(layersOf(given)),
  };
  const commit = given['base-checksum'] ?? given.checksum;
  const reference = given['container-image-reference'];
  if (reference === undefined) {
    // A host that follows an ostree branch returns to the same commit of it.
    const { origin = commit } = given;
    return {
      ...place,
      image: origin,
      digest: commit,
      source: origin === commit ? [commit] : [origin, commit],
    };
  }
  const { prefix = '', local, name } = REFERENCE.exec(reference)?.groups ?? {};
  const digest = given['container-image-reference-digest'];
  if (!name || !digest) throw new Error(`its status does not give the name and digest of ${reference}`);
  const config = given['base-commit-meta']?.['ostree.container.image-config'] ?? '{}';
  const { architecture } = imageConfig.parse(JSON.parse(config));
  return {
    ...place,
    image: name,
    digest,
    architecture,
    source: [local ? reference : prefix + pinnedImage(name, digest)],
  };
}

const images: ImageBackEnd = {
  async status(host) {
    if (!host.has('rpm-ostree')) return undefined;
    const { booted, staged } = await readStatus(host, entry);
    return {
      booted: deploymentOf(booted),
      staged: staged && { ...deploymentOf(staged), armed: !staged['finalization-locked'] },
    };
  },
  // A host that demands signatures goes on demanding them.
  sourceOf: (image, { booted }) => [
    booted.source[0]?.startsWith(SIGNED)
      ? `${SIGNED}docker://${image}`
      : `ostree-unverified-registry:${image}`,
  ],
  async stage(source, host) {
    // A rebase would take along the packages of a change that was prepared and then withdrawn.
    const { booted, staged } = await readDeployments(host);
    if (staged && fingerprint(staged) !== fingerprint(booted))
      await host.run(['rpm-ostree', 'cleanup', '--pending']);
    await host.run(['rpm-ostree', 'rebase', '--lock-finalization', ...source], {
      timeoutMs: PULL_TIMEOUT_MS,
    });
  },
  // rpm-ostree's own command needs its daemon and D-Bus, which a bad boot may lack.
  switching: (booted, staged) => ostreeSwitch(booted, staged, [[...OSTREE_SWAP], ['rpm-ostree', 'rollback']]),
};

export default definePlugin({
  name: 'backend-rpm-ostree',
  apiVersion: PLUGIN_API_VERSION,
  provide: () => ({
    backEnds: [
      { name: 'rpm-ostree', images, kernelArguments: kernelArgumentsOf(images), packages, upgrades },
    ],
  }),
});
