import { type Change, plural, printable } from '@hostkeel/host-model';
import type { FieldChange } from '@hostkeel/render';
import { structuredPatch } from 'diff';
import { showLine, showValue, whyNotShown } from './showable.js';

/** Diffing takes time in proportion to the square of the edits. */
const MOST_EDITS = 2000;
const MOST_LINES = 200;

/** The lines under a change that say what differs in it. */
export function describeDetails(change: Change, details: readonly FieldChange[]): string[] {
  // What goes is all there in the old config; listing it would bury what stays.
  const absence = details.find(({ field }) => field === 'absent');
  if (change.change === 'removed') return change.kind === 'file' && absence?.after ? ['declared absent'] : [];
  const isContents = ({ before, after }: FieldChange): number =>
    Number(typeof (before ?? after) === 'object');
  const shortFirst = details.toSorted((a, b) => isContents(a) - isContents(b));
  return shortFirst.flatMap(({ field, before, after }) => {
    const label = printable(field);
    const rule = describeRule(change, { field, before, after });
    if (rule) return [rule];
    if (typeof before === 'object' || typeof after === 'object') {
      if (typeof before === 'string' || typeof after === 'string')
        return [`${label}: ${brief(before)} -> ${brief(after)}`];
      const diff = contentDiff(change.name, before, after);
      if (typeof diff === 'string') return [`${label}: ${brief(before)} -> ${brief(after)} (${diff})`];
      return field === 'contents' ? diff : [`${label}:`, ...diff];
    }
    if (before === undefined && after === undefined) return [`${label}: changed (not shown)`];
    if (change.kind === 'sshkey') return [after ? `+ ${brief(after)}` : `- ${brief(before)}`];
    if (before === undefined && ['sysctl', 'module', 'check', 'upgrade'].includes(change.kind))
      return [`${label}: ${brief(after)}`];
    if (change.change === 'added') return after === change.name ? [] : [`${label}: ${brief(after)}`];
    return [`${label}: ${brief(before)} -> ${brief(after)}`];
  });
}

/** For the fields that say what may not be there, and those of an edit that is a single line or is taken back. */
function describeRule({ kind, name }: Change, { field, before, after }: FieldChange): string | undefined {
  if (kind === 'sshkey' && field === 'absent')
    return after ? `- ${brief(after)} (declared absent)` : `${brief(before)} is no longer declared absent`;
  if (kind === 'sshkey' && field === 'exclusive')
    return after ? 'exclusive: every other key goes' : "no longer exclusive: the host's own keys return";
  if (kind !== 'file') return undefined;
  if (field === 'absent') return 'no longer declared absent: what the host had there returns';
  if (!/^(line|block) /.test(field)) return undefined;
  if (after === undefined) return `${printable(field)}: taken back`;
  if (typeof after !== 'string') return undefined;
  const lines = [before, after].filter((line) => typeof line === 'string');
  const reason = whyNotShown(name, ...lines.map((line) => Buffer.from(line)));
  return `${printable(field)}: ${reason ? `changed (${reason})` : lines.map(showLine).join(' -> ')}`;
}

function brief(value: FieldChange['before']): string {
  if (value === undefined) return 'unset';
  return typeof value === 'string' ? showValue(value) : plural(value.length, 'byte');
}

/** The lines of a unified diff, or why there are none. */
function contentDiff(
  path: string,
  before: Buffer = Buffer.alloc(0),
  after: Buffer = Buffer.alloc(0),
): string[] | string {
  const reason = whyNotShown(path, before, after);
  if (reason) return reason;
  const [old, now] = [before.toString(), after.toString()];
  const patch = structuredPatch('', '', old, now, '', '', { context: 2, maxEditLength: MOST_EDITS });
  if (!patch) return 'too many differences to show';
  const lines = patch.hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines: body }) => [
    ...(old && now ? [`@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`] : []),
    ...body,
  ]);
  if (lines.length === 0) return 'empty';
  const rest = lines.length > MOST_LINES ? [`... and ${plural(lines.length - MOST_LINES, 'more line')}`] : [];
  return [...lines.slice(0, MOST_LINES).map(showLine), ...rest];
}
