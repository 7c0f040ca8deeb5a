import { type Scc, sccFields, Sccs, subdomain, typeMeta } from '@hostkeel/api';
import { dictionary, openObject } from '@hostkeel/host-model';
import {
  checkEach,
  closest,
  error,
  type FieldPath,
  type Finding,
  formatPath,
  hasErrors,
  isRecord,
  quote,
  warning,
} from '@hostkeel/ignition';
import { unknownFields } from '@hostkeel/manifests';
import * as z from 'zod';
import { DELETE, isDeletion } from './metadata.js';
import { validateScc } from './validate.js';
import { DRIVER_VOLUMES, HOST_PATH, SAFE_VOLUMES } from './volumes.js';

const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';
const VOLUME_WORDS = [...SAFE_VOLUMES, ...DRIVER_VOLUMES, HOST_PATH, '*', 'none'];
const TYPE = typeMeta(Sccs);

const orAbsent = <T extends z.ZodType>(schema: T): z.ZodType<z.output<T> | undefined> =>
  schema.nullish().transform((value) => value ?? undefined);
const texts = orAbsent(dictionary(z.string()));
const owner = openObject({ apiVersion: z.string(), kind: z.string(), name: z.string(), uid: z.string() });

/** It drops what an export carries of the cluster that it came from, such as the uid. */
const manifest = sccFields.extend({
  apiVersion: z.literal(TYPE.apiVersion),
  kind: z.literal(TYPE.kind),
  metadata: z.object({
    name: subdomain,
    labels: texts,
    annotations: texts,
    ownerReferences: orAbsent(z.array(owner)),
  }),
  userNamespaceLevel: orAbsent(sccFields.shape.userNamespaceLevel),
});

/** `scc` is there unless a finding is an error. */
export function readScc(object: Record<string, unknown>): { scc?: Scc; findings: Finding[] } {
  // A misspelt field reads as an absent one, which Strict would then enforce.
  const findings = unknownFields(manifest, { ...object, metadata: undefined }, []).map((finding): Finding =>
    finding.message.includes('did you mean')
      ? { ...finding, severity: 'error', message: finding.message.replace(' is ignored', '') }
      : finding,
  );
  const { data, error: failure } = manifest.safeParse(object, { reportInput: true });
  if (!data) {
    findings.push(...failure.issues.map((issue) => error(issue.path as FieldPath, explain(issue))));
    return { findings };
  }
  // In another cluster an export's owners do not exist, so the SCC would be collected as garbage.
  if (isRecord(object.metadata) && object.metadata.uid) data.metadata.ownerReferences = undefined;
  // The round trip leaves out the keys that are undefined, and the annotation that kubectl keeps for itself.
  const scc = JSON.parse(
    JSON.stringify(data, (key, value: unknown) => (key === LAST_APPLIED ? undefined : value)),
  ) as Scc;
  if (!isDeletion(scc)) {
    if (scc.metadata.annotations?.[DELETE] !== undefined) {
      findings.push(
        error(['metadata', 'annotations', DELETE], 'this can only be "true"; correct or remove it'),
      );
    }
    findings.push(...validateScc(scc), ...checkEach(scc.volumes ?? [], ['volumes'], checkVolumeType));
  }
  return hasErrors(findings) ? { findings } : { scc, findings };
}

function explain(issue: z.core.$ZodIssue): string {
  if (issue.input === undefined && issue.code !== 'invalid_value') return 'this is missing; add it';
  return issue.code === 'invalid_format'
    ? `${quote(issue.input ?? '')} cannot name an object; use lower-case letters, digits, "-" and "."`
    : `${issue.message}; correct it`;
}

/** OpenShift stores any word, and a later release may give it a meaning. */
function checkVolumeType(type: string, at: FieldPath): Finding[] {
  if (VOLUME_WORDS.includes(type)) return [];
  const meant = closest(type, VOLUME_WORDS);
  return [
    warning(
      at,
      `${quote(type)} is no known type of volume; ${meant ? `did you mean "${meant}"?` : 'check it'}`,
    ),
  ];
}

export function describeFinding({ path, message }: Finding): string {
  return path.length > 0 ? `${formatPath(path)}: ${message}` : message;
}
