import type { ImageSwitch, Probe } from '@hostkeel/plugin-api';
import * as z from 'zod';

const program = z.array(z.string());
export const probe = z.object({ program, text: z.string(), firstLineOnly: z.boolean() });

export const switchTerms = z.object({
  arm: program,
  disarm: program,
  rollBack: z.array(program),
  runsNew: probe,
  runsOld: probe,
  bootsOld: probe,
});

export function probeWords(key: string, { firstLineOnly, text, program }: Probe): string[] {
  return [key, firstLineOnly ? 'first' : 'any', text, ...program];
}

/** As guard/image.sh reads them. */
export function switchLines(image: ImageSwitch): string[][] {
  return [
    probeWords('runs-new', image.runsNew),
    probeWords('runs-old', image.runsOld),
    probeWords('boots-old', image.bootsOld),
    ['disarm', ...image.disarm],
    ...image.rollBack.map((program) => ['roll-back', ...program]),
  ];
}
