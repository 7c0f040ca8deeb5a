import { isDeepStrictEqual } from 'node:util';
import { MachineConfigPools, shorten } from '@hostkeel/api';
import { dictionary, openObject, printable } from '@hostkeel/host-model';
import { type Finding, formatPath } from '@hostkeel/ignition';
import { checkObject } from '@hostkeel/lint';
import type { Registry } from '@hostkeel/plugin-api';
import type { PolicyCheck } from '@hostkeel/rollout';
import * as z from 'zod';
import { listLines } from '../render-outcome.js';
import { generatorFindings } from './generated.js';

// The API server may cut a longer warning, and drops those past 4096 characters from all sources together.
const LONGEST_WARNING = 256;
const ALL_WARNINGS = 3500;

const object = openObject({
  kind: z.string(),
  metadata: openObject({ name: z.string() }),
  spec: dictionary(z.unknown()).nullish(),
});
type Reviewed = z.infer<typeof object>;

export const admissionReview = z.object({
  request: z.object({ uid: z.string(), object: object.nullish(), oldObject: object.nullish() }),
});
export type AdmissionRequest = z.infer<typeof admissionReview>['request'];

export type Plugins = Pick<Registry, 'generators' | 'sources'>;

export interface Verdict {
  allowed: boolean;
  status?: { code: number; message: string };
  warnings?: string[];
}

/** Looks at no other object, so the order in which several are applied cannot matter. */
export function judge(
  { object, oldObject }: Omit<AdmissionRequest, 'uid'>,
  check: PolicyCheck,
  plugins?: Plugins,
): Verdict {
  if (!object) return { allowed: true };
  const sameSpec = oldObject && isDeepStrictEqual(judgedSpec(object), judgedSpec(oldObject));
  if (sameSpec && isDeepStrictEqual(marks(object), marks(oldObject))) return { allowed: true };
  const findings = [
    ...checkObject(object, check, plugins?.sources),
    ...generatorFindings(plugins?.generators.values() ?? [], { ...object, spec: object.spec ?? {} }),
  ];
  // An object that is stored already can always be relabelled out of its pool, or annotated.
  const errors = sameSpec ? [] : findings.filter(({ severity }) => severity === 'error');
  const subject = `${object.kind} ${object.metadata.name}`;
  const others = sameSpec ? findings : findings.filter(({ severity }) => severity !== 'error');
  const warnings = withinLimits(others.map((finding) => describe(finding, `${shorten(subject, 64)}, `)));
  if (errors.length === 0) return { allowed: true, warnings };
  const lines = listLines(errors.map((finding) => describe(finding, '')));
  return { allowed: false, status: { code: 400, message: `${subject} is not valid:\n${lines}` }, warnings };
}

/** Pausing and pinning are how a pool is rescued, so they count as no change. */
function judgedSpec({ kind, spec }: Reviewed): unknown {
  return kind === MachineConfigPools.kind ? { ...spec, paused: null, configuration: null } : spec;
}

function marks({ metadata }: Reviewed): unknown {
  return [metadata.labels, metadata.annotations];
}

/** As `hostkeel lint` prints it after the place in the file. kubectl says "Warning" itself. */
function describe({ severity, path, message }: Finding, subject: string): string {
  if (path.length === 0) return printable(`${subject}${message}`);
  return printable(`${subject}${severity === 'error' ? 'error at ' : ''}${formatPath(path)}: ${message}`);
}

function withinLimits(warnings: readonly string[]): string[] {
  let size = 0;
  const fitting = warnings
    .map((text) => shorten(text, LONGEST_WARNING))
    .filter((text) => (size += text.length) <= ALL_WARNINGS);
  const left = warnings.length - fitting.length;
  return left > 0 ? [...fitting, `and ${left} more; "hostkeel lint" lists all`] : fitting;
}
