import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { workspacePath } from '@hostkeel/programs';
import type * as esbuild from 'esbuild';

const FILE = 'libs/rollout/src/budget.ts';
/** Where a full budget refuses a claim. */
const SLOT_CHECK = /^ *if \(full\) return [^;]+;$/gm;

const moved = (): Error =>
  new Error(`The slot check is no longer where it was in ${FILE}. Correct tools/chaos/src/mutant.ts.`);

export function withoutSlotCheck(source: string): string {
  if (source.match(SLOT_CHECK)?.length !== 1) throw moved();
  return source.replace(SLOT_CHECK, '');
}

/** Bundles a policy-service that gives a slot to every node that asks. */
export async function buildMutant(outfile: string): Promise<void> {
  // esbuild finds its program beside its own file, so it cannot be part of a bundle.
  const { build } = createRequire(workspacePath('package.json'))('esbuild') as typeof esbuild;
  let cuts = 0;
  const mutate: esbuild.Plugin = {
    name: 'without-slot-check',
    setup(bundler) {
      bundler.onLoad({ filter: new RegExp(`/${FILE}$`) }, async ({ path }) => {
        cuts++;
        return { contents: withoutSlotCheck(await readFile(path, 'utf8')), loader: 'ts' };
      });
    },
  };
  await build({
    entryPoints: [workspacePath('apps/policy-service/src/main.ts')],
    bundle: true,
    platform: 'node',
    logLevel: 'silent',
    outfile,
    plugins: [mutate],
  });
  if (cuts !== 1) throw moved();
}
