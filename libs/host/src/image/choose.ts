import { type Change, printable } from '@hostkeel/host-model';
import type { Deployment, HostPrograms, ImageBackEnd, ImageStatus } from '@hostkeel/plugin-api';
import { Refusal } from '../host.js';
import type { OriginalImage } from '../state/record.js';
import { firstServing, type OsTools } from '../system/back-ends.js';

const FIELD = 'spec.osImageURL';
// Enough to keep it from being read as an option. The host's tool judges the rest.
const REFERENCE = /^[a-z\d[][\w.:/@+[\]-]*$/i;

/** A back end that serves this host, and what it found. */
export interface Serving {
  name: string;
  images: ImageBackEnd;
  programs: HostPrograms;
  status: ImageStatus;
}

export interface Wanted {
  image: string;
  digest?: string;
  source: string[];
}

/** What a config means for the host's image. */
export interface ImageChoice {
  /** What the next record remembers. */
  original?: OriginalImage;
  /** Absent if the right image is booted. */
  move?: { serving: Serving; wanted: Wanted; change: Change };
}

export function refusal(problem: string): Refusal {
  return new Refusal([printable(`${FIELD}: ${problem}`)]);
}

/** A digest decides, where there is one. That of an index shows only in the name: the host reports its platform's. */
export function isImage(deployment: Deployment, { image, digest }: Wanted): boolean {
  if (digest === undefined) return deployment.image === image;
  return deployment.digest === digest || deployment.image.endsWith(`@${digest}`);
}

/** Reads the host and changes nothing. With no image asked for and none to return to, it runs no program. */
export async function chooseImage(
  tools: OsTools,
  url: string,
  original: OriginalImage | undefined,
): Promise<ImageChoice> {
  if (url === '') return original ? chooseReturn(tools, original) : {};
  if (!REFERENCE.test(url)) throw refusal(`"${url}" is not an image reference; give HOST/NAME@sha256:DIGEST`);
  const serving = await findServing(
    tools,
    'remove the field, or the MachineOSConfig that sets it, or move the node to a pool with neither',
  );
  const { booted } = serving.status;
  const wanted = {
    image: url,
    digest: url.split('@')[1],
    source: serving.images.sourceOf(url, serving.status),
  };
  if (isImage(booted, wanted)) return { original };
  const { image, digest, source } = booted;
  return {
    original: original ?? { backEnd: serving.name, image, digest, source },
    move: { serving, wanted, change: { kind: 'osImage', name: url, change: 'modified' } },
  };
}

async function chooseReturn(tools: OsTools, original: OriginalImage): Promise<ImageChoice> {
  const serving = await findServing(
    { ...tools, backEnds: tools.backEnds.filter(({ name }) => name === original.backEnd) },
    `it needs ${original.backEnd} to return to ${original.image}, so mend that, or set the field to the image that it runs`,
  );
  const { booted } = serving.status;
  if (isImage(booted, original)) return {};
  return {
    move: { serving, wanted: original, change: { kind: 'osImage', name: booted.image, change: 'removed' } },
  };
}

/** The first back end that can serve the host. */
async function findServing({ backEnds, programs }: OsTools, mend: string): Promise<Serving> {
  const found = await firstServing<Serving>(backEnds, async ({ name, images }) => {
    if (!images) return undefined;
    if (!programs) return `${name} runs only on a live host`;
    const status = await images.status(programs);
    return status ? { name, images, programs, status } : `it has no ${name}`;
  });
  if (typeof found === 'object') return found;
  const cause = found || 'no back end for images is loaded';
  throw refusal(`Hostkeel cannot change the OS image on this host (${cause}); ${mend}`);
}
