import type { HostPrograms } from '@hostkeel/plugin-api';
import * as z from 'zod';
import type { Layers } from './layers.js';

const names = z.array(z.string()).default([]);

const layerFields = z.object({ 'requested-packages': names, 'requested-base-removals': names });

export function layersOf(entry: z.infer<typeof layerFields>): Layers {
  return { requests: entry['requested-packages'], removals: entry['requested-base-removals'] };
}

export const layeredEntry = layerFields.extend({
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

/** The booted and the staged deployment, with the fields that `schema` asks for. */
export async function readStatus<Entry extends { booted: boolean; staged?: boolean }>(
  host: HostPrograms,
  schema: z.ZodType<Entry>,
): Promise<{ booted: Entry; staged?: Entry }> {
  const status: unknown = JSON.parse(await host.run(['rpm-ostree', 'status', '--json']));
  const parsed = z.object({ deployments: z.array(schema) }).safeParse(status);
  if (!parsed.success) throw new Error('its status is not in a known format');
  const booted = parsed.data.deployments.find((each) => each.booted);
  if (!booted) throw new Error('the host was not booted from a deployment');
  return { booted, staged: parsed.data.deployments.find((each) => each.staged) };
}

function layeredOf(given: z.infer<typeof layeredEntry>): Layered {
  return { ...layersOf(given), commit: given.checksum, base: given['base-checksum'] ?? given.checksum };
}

export async function readDeployments(host: HostPrograms): Promise<{ booted: Layered; staged?: Layered }> {
  const { booted, staged } = await readStatus(host, layeredEntry);
  return { booted: layeredOf(booted), staged: staged && layeredOf(staged) };
}

/** The version of each package in a commit. */
export async function versionsIn(host: HostPrograms, commit: string): Promise<Map<string, string>> {
  const lines = (await host.run(['rpm-ostree', 'db', 'list', commit])).matchAll(
    /^ *(\S+)-([^\s-]+-[^\s-]+)\.\w+$/gm,
  );
  return new Map([...lines].map(([, name = '', version = '']) => [name, version]));
}
