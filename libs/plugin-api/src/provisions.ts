import * as z from 'zod';
import type { Provisions } from './plugin.js';

const name = z.string().min(1);
const method = z.custom((value) => typeof value === 'function', 'expected a function');
const listOf = (shape: z.ZodRawShape): z.ZodType => z.array(z.object(shape)).optional();

/** Loose, so that a plugin which also has a kind of a later release still loads. */
const provisions = z.object({
  sources: listOf({ scheme: name, read: method }),
  // generatorProblem knows more of these.
  generators: listOf({}),
  gates: listOf({ name, check: method, validate: method.optional() }),
  builders: listOf({ name, start: method, progress: method, remove: method }),
  backEnds: listOf({
    name,
    images: z.object({ status: method, sourceOf: method, stage: method, switching: method }).optional(),
  }),
});

/** Names, or for sources schemes. */
export type Provided = Record<keyof Provisions, string[]>;

/** A plugin may be plain JavaScript, so the shape of what it provides is not trusted. */
export function provisionIssues(provided: unknown): z.core.$ZodIssue[] {
  return provisions.safeParse(provided).error?.issues ?? [];
}

export function namesIn({ sources = [], generators, gates, builders, backEnds }: Provisions): Provided {
  const names = (parts: readonly { name: string }[] = []): string[] => parts.map((part) => part.name);
  return {
    sources: sources.map(({ scheme }) => scheme),
    generators: names(generators),
    gates: names(gates),
    builders: names(builders),
    backEnds: names(backEnds),
  };
}
