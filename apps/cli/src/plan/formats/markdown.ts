import { plural } from '@hostkeel/host-model';
import type { ChangeReport, PlanReport } from '@hostkeel/overview';
import { toLines } from '../../command.js';
import { code, codeInCell, fenced, prose } from './markdown-text.js';
import { cellsOf, COLUMNS, TITLE, verdictOf } from './summary.js';

/** GitHub takes 65,536 characters in a comment. The rest is room for what a CI job adds. */
export const MOST_BYTES = 60_000;
const MOST_UNFOLDED_LINES = 20;

/** How much of the plan is shown. */
interface Extent {
  diffs: ReadonlySet<ChangeReport>;
  /** The changes of each pool, and the lines of its notes. */
  entries: number;
  pools: number;
}

/** One comment for a pull request. To fit, it gives up the largest diffs, then the cheapest changes, then pools. */
export function toMarkdown(reports: readonly PlanReport[]): string {
  const diffs = reports
    .flatMap(({ changes }) => changes)
    .filter(({ lines }) => lines.length > 0)
    .map((change) => ({ change, size: Buffer.byteLength(change.lines.join('\n')) }))
    .sort((a, b) => a.size - b.size)
    .map(({ change }) => change);
  const whole = { diffs: new Set(diffs), entries: Infinity, pools: Infinity };
  const bare = { ...whole, diffs: new Set<ChangeReport>() };
  const longest = Math.max(0, ...reports.flatMap(({ changes, notes }) => [changes.length, notes.length]));
  const cut = (what: string, extent: Extent): string => page(reports, extent, what);
  const withDiffs = (count: number): string =>
    cut(`${diffs.length - count} of ${plural(diffs.length, 'diff')}`, {
      ...whole,
      diffs: new Set(diffs.slice(0, count)),
    });
  const withEntries = (entries: number): string =>
    cut('every diff and the ends of long lists', { ...bare, entries });
  const withPools = (pools: number): string =>
    cut(`every change and ${plural(reports.length - pools, 'pool')}`, { ...bare, entries: 0, pools });
  const full = page(reports, whole);
  if (fits(full)) return full;
  return (
    fullest(diffs.length, withDiffs) ??
    fullest(longest, withEntries) ??
    fullest(reports.length, withPools) ??
    withPools(0)
  );
}

function fits(text: string): boolean {
  return Buffer.byteLength(text) <= MOST_BYTES;
}

/** The text for the highest count below `bound` that fits, by bisection. */
function fullest(bound: number, write: (count: number) => string): string | undefined {
  let best: string | undefined;
  for (let [low, high] = [0, bound]; low < high;) {
    const middle = Math.floor((low + high) / 2);
    const text = write(middle);
    if (fits(text)) [best, low] = [text, middle + 1];
    else high = middle;
  }
  return best;
}

function page(reports: readonly PlanReport[], extent: Extent, leftOut?: string): string {
  const shown = reports.slice(0, extent.pools);
  const blocks = [
    [`## ${TITLE}`],
    [`**${verdictOf(reports)}**`],
    shown.length > 0 ? table(shown) : [],
    ...shown.flatMap(({ pool, warnings = [] }) =>
      warnings.map((warning) => [`> **Warning** for ${code(pool)}: ${prose(warning)}`]),
    ),
    leftOut ? [`**To fit in a comment, this leaves out ${leftOut}.** For all of it, use \`-o html\`.`] : [],
    ...shown.flatMap((report) => poolBlocks(report, extent)),
  ];
  return blocks
    .filter((lines) => lines.length > 0)
    .map(toLines)
    .join('\n');
}

function table(reports: readonly PlanReport[]): string[] {
  return [
    COLUMNS,
    ['---', '--:', '--:', '--:', '---', '---'],
    ...reports.map((report) => [codeInCell(report.pool), ...cellsOf(report)]),
  ].map((cells) => `| ${cells.join(' | ')} |`);
}

function poolBlocks({ pool, from, to, changes, total, notes }: PlanReport, extent: Extent): string[][] {
  const { entries, diffs } = extent;
  const more = (list: readonly unknown[], noun: string): string[] =>
    list.length > entries ? [`Left out: ${plural(list.length - entries, noun)}.`] : [];
  return [
    [`### Pool ${code(pool)}`],
    [from === to ? `Stays on ${code(to)}.` : `From ${code(from)} to ${code(to)}.`],
    [prose(total)],
    ...costliest(changes, entries).map((change) => item(change, diffs.has(change))),
    more(changes, 'change'),
    notes.length > 0 ? fenced('text', [...notes.slice(0, entries), ...more(notes, 'line')]) : [],
  ];
}

/** In their own order. */
function costliest(changes: readonly ChangeReport[], count: number): ChangeReport[] {
  const kept = new Set(changes.toSorted((a, b) => (b.level ?? 0) - (a.level ?? 0)).slice(0, count));
  return changes.filter((change) => kept.has(change));
}

function item(
  { kind, name, change, source, cost, rule, reach = [], lines }: ChangeReport,
  withDiff: boolean,
): string[] {
  const what = `${change} ${prose(kind)} ${code(name)}${source ? ` by ${code(source)}` : ''}`;
  const inSight = withDiff && lines.length <= MOST_UNFOLDED_LINES;
  const head = [`- ${what}: **${prose(cost)}** (${prose(rule)})`, ...(inSight ? [] : reach.map(prose))].join(
    '; ',
  );
  if (lines.length === 0) return [head];
  if (!withDiff) return [`${head}. _Diff left out._`];
  const diff = fenced('diff', lines);
  const body =
    lines.length > MOST_UNFOLDED_LINES
      ? [`<details><summary>${plural(lines.length, 'line')}</summary>`, '', ...diff, '', '</details>']
      : diff;
  // Indented, no line can start with the slash of a bot's command either.
  return [head, '', ...body.map((line) => line && `  ${line}`)];
}
