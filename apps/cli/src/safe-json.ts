import { printable } from '@hostkeel/host-model';

/** JSON escapes only the first block of control characters, and terminals obey others too. Escaped, they parse to the same. */
export function safeJson(value: unknown, replacer?: (key: string, value: unknown) => unknown): string {
  return `${JSON.stringify(value, replacer, 2).replace(/[^\n]+/g, printable)}\n`;
}
