import { messageOf, printable, wasInterrupted } from '@hostkeel/host-model';
import type { Deployment } from '@hostkeel/plugin-api';
import { StalePlan } from '../host.js';
import { type ImageChoice, isImage, refusal, type Serving } from './choose.js';

/** An image that is on the host, and that no reboot starts until it is armed. */
export interface Staged {
  serving: Serving;
  booted: Deployment;
  staged: Deployment;
}

const GO_NAMES: Record<string, string | undefined> = { x64: 'amd64', ppc64: 'ppc64le' };

type Move = NonNullable<ImageChoice['move']>;

export function imageWarnings({ serving: { status }, wanted, change }: Move): string[] {
  const warnings = [];
  if (status.staged?.armed && !isImage(status.staged, wanted)) {
    warnings.push(`${status.staged.image} was staged for the next boot, and gives way to ${wanted.image}`);
  }
  if (
    change.change === 'removed' &&
    wanted.source.some((word) => word.includes('@')) &&
    !wanted.image.includes('@')
  ) {
    warnings.push(`the host returns to ${wanted.image} by its digest, and no longer follows that tag`);
  }
  return warnings.map((warning) => printable(`spec.osImageURL: ${warning}`));
}

/** Fetches the image unless it is staged already, since a node is prepared again after its drain. `layering` follows it up with packages. */
export async function stageImage({ serving, wanted, change }: Move, layering: boolean): Promise<Staged> {
  const { name, images, programs, status } = serving;
  let { staged } = status;
  try {
    if (!staged || !isImage(staged, wanted) || (!layering && staged.layers !== status.booted.layers)) {
      await images.stage(wanted.source, programs);
      staged = (await images.status(programs))?.staged;
    }
    if (!staged || !isImage(staged, wanted)) throw new Error(`it staged ${staged?.digest ?? 'nothing'}`);
  } catch (error) {
    if (wasInterrupted(error)) throw error;
    const mend =
      change.change === 'removed'
        ? 'the host had that image before Hostkeel changed it, so make it available again, or set the field to another'
        : "check the reference, the host's free space, and its credentials in /etc/ostree/auth.json";
    throw refusal(`${name} cannot stage ${wanted.image} (${messageOf(error)}); ${mend}`);
  }
  // Someone may have armed it. This also shows, before any drain, that the host can take an arming back.
  await programs.run(images.switching(status.booted, staged).disarm).catch((error: unknown) => {
    if (wasInterrupted(error)) throw error;
    throw refusal(
      `${name} cannot hold ${wanted.image} back until its turn (${messageOf(error)}); upgrade the host's tools`,
    );
  });
  // A kernel that cannot boot is beyond the guard.
  const own = status.booted.architecture ?? GO_NAMES[process.arch] ?? process.arch;
  if (staged.architecture && staged.architecture !== own) {
    throw refusal(
      `${wanted.image} is for ${staged.architecture}, and this host is ${own}; name an image that has ${own}, or wait for the pool's next build`,
    );
  }
  return { serving, booted: status.booted, staged };
}

/** A reboot drops a staged image, and anyone may stage another. */
export async function checkStillStaged({ serving, booted, staged }: Staged): Promise<void> {
  const now = await serving.images.status(serving.programs);
  if (now?.booted.id === booted.id && now.staged?.id === staged.id) return;
  throw new StalePlan(`${printable(staged.image)} is no longer staged on the host; try again`);
}
