import type { HostPrograms } from '@hostkeel/plugin-api';
import * as z from 'zod';
import type { Layers } from './layers.js';

const names = z.array(z.string()).default([]);

export const layerFields = z.object({ 'requested-packages': names, 'requested-base-removals': names });

export function layersOf(entry: z.infer<typeof layerFields>): Layers {
  return { requests: entry['requested-packages'], removals: entry['requested-base-removals'] };
}

const entry = layerFields.extend({
  checksum: z.string(),
  'base-checksum': z.string().optional(),
  booted: z.boolean(),
  staged: z.boolean().optional(),
});

export interface Layered extends Layers {
  commit: string;
  /** The commit of the image alone. */
  base: string;
}

export async function readDeployments(host: HostPrograms): Promise<{ booted: Layered; staged?: Layered }> {
  const status: unknown = JSON.parse(await host.run(['rpm-ostree', 'status', '--json']));
  const parsed = z.object({ deployments: z.array(entry) }).safeParse(status);
  if (!parsed.success) throw new Error('its status is not in a known format');
  const [booted, staged] = (['booted', 'staged'] as const).map((state) => {
    const found = parsed.data.deployments.find((each) => each[state]);
    return (
      found && { ...layersOf(found), commit: found.checksum, base: found['base-checksum'] ?? found.checksum }
    );
  });
  if (!booted) throw new Error('the host was not booted from a deployment');
  return { booted, staged };
}

/** The version of each package in a commit. */
export async function versionsIn(host: HostPrograms, commit: string): Promise<Map<string, string>> {
  const lines = (await host.run(['rpm-ostree', 'db', 'list', commit])).matchAll(
    /^ *(\S+)-([^\s-]+-[^\s-]+)\.\w+$/gm,
  );
  return new Map([...lines].map(([, name = '', version = '']) => [name, version]));
}
