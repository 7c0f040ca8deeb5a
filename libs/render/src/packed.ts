import { Buffer } from 'node:buffer';
import { gunzipSync, gzipSync } from 'node:zlib';
import { type MachineConfig, poolOfRenderedConfig } from '@hostkeel/api';
import { dictionary } from '@hostkeel/host-model';
import type { Schemes } from '@hostkeel/ignition';
import * as z from 'zod';
import { describeFinding } from './findings.js';
import { isIntact, sizeProblem } from './identity.js';
import { adoptRendered } from './render-pool.js';

const MAX_UNPACKED_BYTES = 2 * 1024 * 1024;

const envelope = z.object({
  metadata: z.object({ name: z.string(), annotations: dictionary(z.string()).optional() }),
  spec: dictionary(z.unknown()),
});

/** A rendered config as a NodePlan carries it. */
export function packConfig({ metadata: { name, annotations }, spec = {} }: MachineConfig): string {
  return gzipSync(JSON.stringify({ metadata: { name, annotations }, spec })).toString('base64');
}

/** Throws unless the text is a valid rendered config of that pool. */
export function unpackConfig(text: string, pool: string, schemes?: Schemes): MachineConfig {
  const given = decode(text);
  if (poolOfRenderedConfig(given.metadata.name) !== pool || !isIntact(given))
    throw new Error(`it is not a config that was rendered for the pool ${pool}`);
  const tooLarge = sizeProblem(given);
  if (tooLarge) throw new Error(tooLarge);
  const { rendered, findings } = adoptRendered(given, undefined, schemes);
  if (rendered) return rendered;
  const errors = findings.filter(({ severity }) => severity === 'error');
  throw new Error(errors.map(describeFinding).join('; '));
}

function decode(text: string): MachineConfig {
  try {
    const json = gunzipSync(Buffer.from(text, 'base64'), { maxOutputLength: MAX_UNPACKED_BYTES });
    return envelope.parse(JSON.parse(json.toString()));
  } catch (cause) {
    throw new Error('it is not a MachineConfig of up to 1.5 MiB as JSON, gzip and base64', { cause });
  }
}
