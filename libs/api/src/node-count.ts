import * as z from 'zod';

/** A count of nodes, or a percentage of them. The API server takes any string, so that status can say what is wrong. */
export function nodeCount(description: string): z.ZodUnion<readonly [z.ZodInt, z.ZodString]> {
  return z.union([z.int(), z.string()]).meta({ 'x-kubernetes-int-or-string': true, description });
}

/** A percentage is rounded down, and the result is at least 1. Undefined for a value that makes no sense. */
export function resolveCount(given: number | string, total: number): number | undefined {
  const percent = typeof given === 'string' ? /^(\d+)%$/.exec(given)?.[1] : undefined;
  const count = percent === undefined ? given : Math.floor((Number(percent) * total) / 100);
  return typeof count === 'number' && count >= 0 ? Math.max(count, 1) : undefined;
}

export function countProblem(field: string, given: number | string | undefined): string[] {
  return given === undefined || resolveCount(given, 0) !== undefined
    ? []
    : [
        `${field} is ${JSON.stringify(given)}; use a count such as 2, without quotes, or a whole percentage such as "10%"`,
      ];
}
