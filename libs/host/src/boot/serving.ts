import type { BootArguments, HostPrograms, KernelArgumentsBackEnd } from '@hostkeel/plugin-api';
import { firstServing, type OsTools } from '../system/back-ends.js';

export interface Serving {
  name: string;
  tool: KernelArgumentsBackEnd;
  programs: HostPrograms;
  boot: BootArguments;
}

/** The first back end that can serve the host, or else why none can. `only` is the one that it must be. */
export async function findServing({ backEnds, programs }: OsTools, only?: string): Promise<Serving | string> {
  if (!programs) return 'that needs a live host';
  const found = await firstServing<Serving>(backEnds, async ({ name, kernelArguments: tool }) => {
    if (!tool || name !== (only ?? name)) return undefined;
    const boot = await tool.configured(programs);
    return boot ? { name, tool, programs, boot } : `it has no ${name}`;
  });
  return found || `no back end for ${only ?? 'them'} is loaded`;
}
