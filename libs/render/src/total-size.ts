import { type Config, decodeDataUrl, error, isDataUrl, type Resource } from '@hostkeel/ignition';
import type { ConfigFinding } from './findings.js';
import { entryKey, type Provenance } from './provenance.js';
import { partsOf } from './rendered-config.js';

/** config-renderer and the agent each hold all the files of a config in memory at once. */
export const MAX_TOTAL_BYTES = 1024 ** 3;
export const TOTAL_TOO_LARGE =
  'with this file, the contents exceed the total size limit of 1 GiB; ship large files in a package or an image';

/** Refuses what shows without unpacking or fetching anything. `resolveConfig` counts every byte. */
export function checkTotalSize({ storage }: Config, provenance: Provenance): ConfigFinding[] {
  let total = 0;
  for (const file of storage?.files ?? []) {
    for (const part of partsOf(file)) total += statedSize(part);
    const origin = total > MAX_TOTAL_BYTES && provenance.get(entryKey('file', file.path))?.at(-1);
    if (origin) return [{ ...error(origin.path, TOTAL_TOO_LARGE), config: origin.config }];
  }
  return [];
}

/** A gzip stream ends with its unpacked size. Padding may follow it, so a size that deflate cannot reach is not believed. */
function statedSize({ source = '', compression }: Resource): number {
  if (compression !== 'gzip' || !isDataUrl(source)) return 0;
  const stored = decodeDataUrl(source);
  const size = stored.length < 4 ? 0 : stored.readUInt32LE(stored.length - 4);
  return size <= 1032 * stored.length ? size : 0;
}
