import { existsSync } from 'node:fs';
import * as z from 'zod';

export class SettingsError extends Error {}

/** `redisUrl` is read from HOSTKEEL_REDIS_URL. */
function variableOf(key: string): string {
  return `HOSTKEEL_${key.replace(/[A-Z]/g, '_$&').toUpperCase()}`;
}

/** Reports every bad setting at once. Values are never quoted, since some hold passwords. */
export function readSettings<S extends z.ZodObject>(schema: S, env: NodeJS.ProcessEnv): z.output<S> {
  const given = Object.fromEntries(
    Object.keys(schema.shape).map((key) => [key, env[variableOf(key)] || undefined]),
  );
  const result = schema.safeParse(given);
  if (result.success) return result.data;
  const problems = result.error.issues.map(({ path, message }) => {
    const key = String(path[0]);
    const problem = given[key] === undefined ? 'is not set' : `is not valid: ${message}`;
    return `${variableOf(key)} ${problem}. ${(schema.shape[key] as z.ZodType).description ?? ''}`;
  });
  throw new SettingsError(problems.join('\n'));
}

export function describeSettings(schema: z.ZodObject): string {
  return Object.entries<z.ZodType>(schema.shape)
    .map(([key, field]) => {
      const { success, data } = field.safeParse(undefined);
      const fallback = !success
        ? ' (required)'
        : data === undefined
          ? ''
          : ` (default ${JSON.stringify(data)})`;
      return `  ${variableOf(key)}${fallback}\n      ${field.description ?? ''}`;
    })
    .join('\n');
}

const ADDRESS = /^(?:\[([\da-f:.]+)\]|([\w.-]+)):(\d{1,5})$/i;

export function splitAddress(text: string): { host: string; port: number } {
  const [, ipv6, name, port] = ADDRESS.exec(text) ?? [];
  return { host: ipv6 ?? name ?? '', port: Number(port) };
}

export const address = z.string().refine((text) => splitAddress(text).port <= 65_535, 'expected host:port');

export const existingPath = z.string().refine((path) => existsSync(path), 'nothing exists at that path');

export const milliseconds = z.coerce.number<string>().int().min(0);

export function json<T extends z.ZodType>(schema: T): z.ZodType<z.output<T>, string> {
  const parsed = z.string().transform((text, context): unknown => {
    try {
      return JSON.parse(text);
    } catch {
      context.addIssue('expected JSON');
      return z.NEVER;
    }
  });
  return parsed.pipe(schema);
}

/** The settings that every service has. */
export const serviceSettings = z.object({
  logLevel: z
    .enum(['debug', 'info', 'warn', 'error'])
    .default('info')
    .describe('debug, info, warn or error.'),
  healthAddress: address
    .default('127.0.0.1:8797')
    .describe('The host:port that serves /healthz and /readyz.'),
});

/** The setting that lists a service's plugins. By default they are the built-in ones. */
export function pluginsSetting(
  builtIn: readonly string[],
): z.ZodType<{ module: string; settings?: unknown }[], string | undefined> {
  return json(z.array(z.strictObject({ module: z.string(), settings: z.unknown().optional() })))
    .default(builtIn.map((module) => ({ module })))
    .describe('The plugins to load, as a JSON list of {"module": NAME, "settings": {...}}.');
}
