import { Buffer } from 'node:buffer';
import { gunzipSync, gzipSync } from 'node:zlib';
import { HOSTKEEL_GROUP, type MachineConfig } from '@hostkeel/api';
import { CHANGE_KINDS } from '@hostkeel/host-model';
import { groupBy } from '@hostkeel/ignition';
import * as z from 'zod';
import { when } from './extras/schema.js';
import { sizeProblem } from './identity.js';
import { entryKey, type Origin, type Provenance } from './provenance.js';

/** On a stored rendered config, which MachineConfig set what, as JSON in gzip and base64. It is outside the hash. */
export const ORIGINS_ANNOTATION = `${HOSTKEEL_GROUP}/origins`;

const MAX_RECORD_BYTES = 32 * 1024;
const MAX_UNPACKED_BYTES = 4 * 1024 * 1024;
/** Of the 256 KiB that Kubernetes allows, some is left for what others add. */
const MAX_ANNOTATION_BYTES = 224 * 1024;

/** In merge order for each entry. Fields are named, and their values left out. */
const record = z.array(
  z.object({
    config: z.string(),
    kind: z.enum(CHANGE_KINDS),
    name: z.string(),
    fields: z.array(z.string()),
    when: when.optional(),
  }),
);

/** Adds the record, unless it is large or would take the config over a limit: it must never stop a rendering. */
export function withRecordedOrigins(rendered: MachineConfig, provenance: Provenance): MachineConfig {
  const origins: z.infer<typeof record> = [...provenance.values()]
    .flat()
    .map(({ config, kind, name, fields, when }) => ({
      config,
      kind,
      name,
      fields: [...fields.keys()],
      when,
    }));
  const json = Buffer.from(JSON.stringify(origins));
  if (origins.length === 0 || json.length > MAX_UNPACKED_BYTES) return rendered;
  const packed = gzipSync(json).toString('base64');
  const annotations = { ...rendered.metadata.annotations, [ORIGINS_ANNOTATION]: packed };
  const recorded = { ...rendered, metadata: { ...rendered.metadata, annotations } };
  const fits =
    packed.length <= MAX_RECORD_BYTES &&
    Buffer.byteLength(JSON.stringify(annotations)) <= MAX_ANNOTATION_BYTES &&
    sizeProblem(recorded) === undefined;
  return fits ? recorded : rendered;
}

/** Enough for a diff: the origins have no places and no values. Undefined if there is no readable record. */
export function recordedOrigins({ metadata }: MachineConfig): Provenance | undefined {
  const packed = metadata.annotations?.[ORIGINS_ANNOTATION];
  if (packed === undefined) return undefined;
  try {
    const json = gunzipSync(Buffer.from(packed, 'base64'), { maxOutputLength: MAX_UNPACKED_BYTES });
    const origins = record.parse(JSON.parse(json.toString())).map(({ fields, ...origin }): Origin => ({
      ...origin,
      path: [],
      fields: new Map(fields.map((field) => [field, undefined])),
    }));
    return groupBy(origins, ({ kind, name }) => entryKey(kind, name));
  } catch {
    return undefined;
  }
}
