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

const ENFORCE = '--enforce-container-sigpolicy';

const entry = z.object({
  image: z
    .object({
      image: z.object({ image: z.string(), transport: z.string(), signature: z.unknown().optional() }),
      imageDigest: z.string(),
      architecture: z.string().optional(),
    })
    .nullish(),
  incompatible: z.boolean().optional(),
  downloadOnly: z.boolean().optional(),
  ostree: z
    .object({ stateroot: z.string().default('default'), checksum: z.string(), deploySerial: z.number() })
    .nullish(),
});

const hostStatus = z.object({ status: z.object({ booted: entry.nullish(), staged: entry.nullish() }) });

function deploymentOf({ image, ostree, incompatible }: z.infer<typeof entry>): Deployment {
  if (incompatible) throw new Error('the host has packages layered on its image');
  if (!image) throw new Error('the host does not run a container image');
  if (!ostree) throw new Error('the host does not keep its images in ostree');
  const { image: name, transport, signature } = image.image;
  return {
    ...ostreePlace(ostree.stateroot, ostree.checksum, ostree.deploySerial),
    image: name,
    digest: image.imageDigest,
    architecture: image.architecture,
    source: [
      ...(signature === 'containerPolicy' ? [ENFORCE] : []),
      ...(transport === 'registry'
        ? [pinnedImage(name, image.imageDigest)]
        : ['--transport', transport, name]),
    ],
  };
}

const images: ImageBackEnd = {
  async status(host) {
    if (!host.has('bootc')) return undefined;
    const parsed = hostStatus.safeParse(JSON.parse(await host.run(['bootc', 'status', '--json'])));
    if (!parsed.success) throw new Error('its status is not in a known format');
    const { booted, staged } = parsed.data.status;
    if (!booted) throw new Error('the host was not booted from an image');
    // Without the option, an image would be armed from the moment that it is staged.
    if (!(await host.run(['bootc', 'switch', '--help'])).includes('--download-only')) {
      throw new Error('its switch command lacks --download-only, so upgrade it');
    }
    return {
      booted: deploymentOf(booted),
      staged: staged ? { ...deploymentOf(staged), armed: !staged.downloadOnly } : undefined,
    };
  },
  // A host that demands signatures goes on demanding them.
  sourceOf: (image, { booted }) => [...booted.source.filter((word) => word === ENFORCE), image],
  async stage(source, host) {
    await host.run(['bootc', 'switch', '--quiet', '--download-only', ...source], {
      timeoutMs: PULL_TIMEOUT_MS,
    });
  },
  switching: (booted, staged) => ({
    ...ostreeSwitch(booted, staged, [['bootc', 'rollback'], [...OSTREE_SWAP]]),
    arm: ['bootc', 'switch', '--from-downloaded'],
  }),
};

export default definePlugin({
  name: 'backend-bootc',
  apiVersion: PLUGIN_API_VERSION,
  provide: () => ({ backEnds: [{ name: 'bootc', images }] }),
});
