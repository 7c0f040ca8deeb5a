import * as z from 'zod';

const MAX_MESSAGE_LENGTH = 32_768;

export const condition = z.object({
  type: z.string(),
  status: z.enum(['True', 'False', 'Unknown']),
  reason: z.string().optional(),
  message: z.string().max(MAX_MESSAGE_LENGTH).optional(),
  observedGeneration: z.int().optional(),
  lastTransitionTime: z.string().nullish().meta({ format: 'date-time' }),
});
export type Condition = z.infer<typeof condition>;

/** A condition to set, or with no status, to remove. */
export interface ConditionUpdate {
  type: string;
  status?: boolean | 'Unknown';
  /** A stable word for programs. */
  reason?: string;
  /** A sentence for people. */
  message?: string;
}

/** Where reconciling an object has got to. Waiting is not failing, and bad input is not worth retrying. */
export interface Standing {
  kind: 'done' | 'waiting' | 'stalled';
  reason: string;
  message: string;
}

/** What a Kubernetes event says. */
export interface Happening {
  /** A stable word for programs. */
  reason: string;
  message: string;
  warning?: boolean;
}

/** The kstatus conditions: always Ready, and Reconciling or Stalled only while true. */
export function standingConditions({ kind, reason, message }: Standing): ConditionUpdate[] {
  return [
    { type: 'Ready', status: kind === 'done', reason, message },
    { type: 'Reconciling', status: kind === 'waiting' || undefined, reason, message },
    { type: 'Stalled', status: kind === 'stalled' || undefined, reason, message },
  ];
}

/** Conditions keep their place, and their time unless their status changes. Other writers' are left alone. */
export function setConditions(
  existing: readonly Condition[] | undefined,
  updates: readonly ConditionUpdate[],
  now: Date,
): Condition[] {
  const byType = new Map(existing?.map((each) => [each.type, each]));
  for (const { type, status: given, reason = '', message = '' } of updates) {
    if (given === undefined) {
      byType.delete(type);
      continue;
    }
    const status = given === 'Unknown' ? given : given ? 'True' : 'False';
    const before = byType.get(type);
    const lastTransitionTime = (before?.status === status && before.lastTransitionTime) || timestamp(now);
    byType.set(type, {
      type,
      status,
      reason,
      message: shorten(message, MAX_MESSAGE_LENGTH),
      lastTransitionTime,
    });
  }
  return [...byType.values()];
}

export function findCondition(
  object: { status?: { conditions?: readonly Condition[] } },
  type: string,
): Condition | undefined {
  return object.status?.conditions?.find((each) => each.type === type);
}

export function shorten(text: string, length: number): string {
  // A cut through a surrogate pair would be stored as another character, and never compare equal.
  return text.length <= length ? text : `${text.slice(0, length - 3).replace(/\p{Surrogate}$/u, '')}...`;
}

function timestamp(now: Date): string {
  return now.toISOString().replace(/\.\d+Z$/, 'Z');
}
