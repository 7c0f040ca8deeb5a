import { dictionary } from '@hostkeel/host-model';
import * as z from 'zod';
import type { Labels } from './meta.js';

const requirement = z.object({
  key: z.string(),
  operator: z.enum(['In', 'NotIn', 'Exists', 'DoesNotExist']),
  values: z.array(z.string()).optional(),
});
export type Requirement = z.infer<typeof requirement>;

export const labelSelector = z.object({
  matchLabels: dictionary(z.string()).optional(),
  matchExpressions: z.array(requirement).optional(),
});
export type LabelSelector = z.infer<typeof labelSelector>;

const NAME = '[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?';
const KEY = new RegExp(`^([a-z0-9]([-a-z0-9.]{0,251}[a-z0-9])?/)?${NAME}$`);
const VALUE = new RegExp(`^(${NAME})?$`);

export function requirementsOf({ matchLabels = {}, matchExpressions = [] }: LabelSelector): Requirement[] {
  const equalities = Object.entries(matchLabels).map(([key, value]): Requirement => ({
    key,
    operator: 'In',
    values: [value],
  }));
  return [...equalities, ...matchExpressions];
}

/** Why a pool cannot use a selector, as the end of a sentence that starts with the field's name. */
export function selectorProblem(selector: LabelSelector | undefined): string | undefined {
  if (!selector) return undefined;
  const all = requirementsOf(selector);
  if (all.length === 0) return 'is empty, which would select everything; add matchLabels or matchExpressions';
  for (const { key, operator, values = [] } of all) {
    if (!KEY.test(key)) return `has the key ${JSON.stringify(key)}, which no label can have; correct it`;
    const bad = values.find((value) => !VALUE.test(value));
    if (bad !== undefined) return `has the value ${JSON.stringify(bad)}, which no label can have; correct it`;
    const takesValues = operator === 'In' || operator === 'NotIn';
    if (takesValues && values.length === 0) return `uses ${operator} on ${key} with no values; add some`;
    if (!takesValues && values.length > 0) return `uses ${operator} on ${key} with values; remove them`;
  }
  return undefined;
}

/** Compiles a selector. One that is absent or has a problem matches nothing. */
export function selectorMatcher(selector: LabelSelector | undefined): (labels?: Labels) => boolean {
  if (!selector || selectorProblem(selector)) return () => false;
  const all = requirementsOf(selector);
  return (labels = {}) => all.every((each) => holds(each, labels));
}

function holds({ key, operator, values = [] }: Requirement, labels: Labels): boolean {
  const value = Object.hasOwn(labels, key) ? labels[key] : undefined;
  const listed = value !== undefined && values.includes(value);
  return { In: listed, NotIn: !listed, Exists: value !== undefined, DoesNotExist: value === undefined }[
    operator
  ];
}

/** The selector in the syntax of a `labelSelector` query. */
export function selectorQuery(selector: LabelSelector): string {
  return requirementsOf(selector)
    .map(({ key, operator, values = [] }) => {
      const list = `(${values.join(',')})`;
      return { In: `${key} in ${list}`, NotIn: `${key} notin ${list}`, Exists: key, DoesNotExist: `!${key}` }[
        operator
      ];
    })
    .join(',');
}

/** Whether some labels would match both. */
export function selectorsOverlap(a: LabelSelector, b: LabelSelector): boolean {
  const all = [a, b].flatMap(requirementsOf);
  return all.every(({ key }) => {
    const own = all.filter((each) => each.key === key);
    // No selector can name "?", so it stands for any other value.
    const candidates = [...own.flatMap(({ values = [] }) => values), '?'].map((value) => ({ [key]: value }));
    return [{}, ...candidates].some((labels) => own.every((each) => holds(each, labels)));
  });
}
