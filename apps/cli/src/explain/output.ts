import type { Paint } from '../colour.js';

/** A heading over lines that are printable already. Nothing if there are none. */
export function section(heading: string, lines: readonly string[], paint: Paint): string[] {
  return lines.length > 0 ? ['', paint('bold', heading), ...lines.map((line) => `  ${line}`)] : [];
}
