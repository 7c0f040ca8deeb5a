import type { PlanReport } from '@hostkeel/overview';
import { type Colour, type Paint, plain } from '../../colour.js';
import { toLines } from '../../command.js';
import { alignColumns } from '../../table.js';
import { CANNOT_BE_UNDONE, markOf } from '../words.js';

/** By the first character of a change, or of a line of its diff. */
const COLOURS: Record<string, Colour> = { '+': 'green', '~': 'yellow', '-': 'red', '@': 'cyan' };

export function poolText(report: PlanReport, paint: Paint = plain): string {
  const { pool, from, to, changes, total, notes, warnings = [] } = report;
  const marked = (line: string): string => paint(COLOURS[line.charAt(0)], line);
  const heading = paint('bold', `Pool ${pool}: ${from === to ? to : `${from} -> ${to}`}`);
  if (changes.length === 0) return toLines([heading, total, ...notes]);
  const rows = alignColumns(
    changes.map(({ change, kind, name, source, cost, rule }) => [
      markOf({ change, kind }),
      name,
      source ? `(${source})` : '',
      `${cost} (${rule})`,
    ]),
  );
  const body = changes.flatMap(({ lines }, index) => [
    `  ${marked(rows[index] ?? '')}`,
    ...lines.map((line) => `      ${marked(line)}`),
  ]);
  // A terminal gets the other warnings on standard error.
  const irreversible = warnings.filter((warning) => warning === CANNOT_BE_UNDONE);
  return toLines([heading, ...body, paint('bold', total), ...irreversible, ...notes]);
}
