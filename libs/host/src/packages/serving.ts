import type { HostPrograms, PackageBackEnd } from '@hostkeel/plugin-api';
import { firstServing, type OsTools } from '../system/back-ends.js';
import type { Installed } from './ledger.js';

export interface Serving {
  name: string;
  packages: PackageBackEnd;
  programs: HostPrograms;
  installed: Installed;
}

/** The first back end that can serve the host, or why none can. */
export async function findServing({ backEnds, programs }: OsTools): Promise<Serving | string> {
  if (!programs) return 'package managers run only on a live host';
  const found = await firstServing<Serving>(backEnds, async ({ name, packages }) => {
    if (!packages) return undefined;
    const installed = await packages.installed(programs);
    return installed ? { name, packages, programs, installed } : `it does not use ${name}`;
  });
  return found || 'no back end for packages is loaded';
}
