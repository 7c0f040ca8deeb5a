import { wantedPackage } from '@hostkeel/host-model';
import * as z from 'zod';

const installed = z.object({ version: z.string(), held: z.boolean(), automatic: z.boolean() });

/** A package that Hostkeel has changed. A side on which it is not installed is absent. */
const changed = z.object({
  name: z.string(),
  original: installed.optional(),
  written: installed.optional(),
  /** The files in `packages/` that bring back the original, and those for the version before the last change. */
  saved: z.array(z.string()),
  earlier: z.array(z.string()),
  hadConfiguration: z.boolean().optional(),
});

export const packagesRecord = z.object({
  /** The config's packages, as the host names them and their versions. */
  stated: z.array(wantedPackage),
  changed: z.array(changed),
  /** Some that the config has let go have not had their turn to go back. */
  deferred: z.boolean().optional(),
});

export type ChangedPackage = z.infer<typeof changed>;
export type PackagesRecord = z.infer<typeof packagesRecord>;
