import { type MachineConfig } from '@hostkeel/api';
import { dictionary } from '@hostkeel/host-model';
import { type FieldPath, type Finding, formatPath } from '@hostkeel/ignition';
import * as z from 'zod';

const texts = dictionary(z.string()).optional();

/** Strict, because an answer that is misread as "no configs" would take them off the nodes. */
const generated = z.strictObject({
  configs: z
    .array(
      z.object({
        metadata: z.object({ name: z.string(), labels: texts, annotations: texts }),
        spec: z.object({}).optional(),
      }),
    )
    .optional(),
  findings: z
    .array(
      z.object({
        severity: z.enum(['error', 'warning']),
        path: z.array(z.union([z.string(), z.number()])),
        message: z.string(),
      }),
    )
    .optional(),
});

/** A copy of what `generate` returned, as plain data. It throws if that is anything but an answer. */
export function readAnswer(answer: unknown): { configs?: MachineConfig[]; findings?: Finding[] } {
  if (typeof (answer as Partial<PromiseLike<unknown>> | null)?.then === 'function') {
    // Left unhandled, its rejection would end the process.
    Promise.resolve(answer).catch(() => undefined);
    throw new Error('it returned a promise; make generate synchronous');
  }
  const [issue] = generated.safeParse(answer).error?.issues ?? [];
  if (issue) {
    const place = issue.path.length > 0 ? `${formatPath(issue.path as FieldPath)}: ` : '';
    throw new Error(`it must return {configs, findings} (${place}${issue.message})`);
  }
  return JSON.parse(JSON.stringify(answer)) as ReturnType<typeof readAnswer>;
}
