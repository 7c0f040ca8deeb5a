import { printable } from '@hostkeel/host-model';
import type { Paint } from '../colour.js';
import { toJson } from '../command.js';

/** JSON itself escapes only the first block of control characters, and terminals obey the second too. */
export function safeJson(value: unknown): string {
  return toJson(value).replace(/[^\n]+/g, printable);
}

/** A heading over lines that are printable already. Nothing if there are none. */
export function section(heading: string, lines: readonly string[], paint: Paint): string[] {
  return lines.length > 0 ? ['', paint('bold', heading), ...lines.map((line) => `  ${line}`)] : [];
}
