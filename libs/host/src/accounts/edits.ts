import * as z from 'zod';
import { decodeBytes, encodeBytes } from '../transaction/lines.js';
import { bytesOf, joinLines, linesOf, membersOf, textOf, withoutCr } from './text.js';

const word = z.string();
/** Of a field between colons, from 1. */
const column = z.coerce.number().int().positive();
/** Among the lines that read the same, from 1. */
const ordinal = z.coerce.number().int().nonnegative();

const edit = z.union([
  z.tuple([z.literal('put'), word, word]),
  z.tuple([z.enum(['drop', 'erase']), word]),
  z.tuple([z.literal('field'), word, column, word, word]),
  z.tuple([z.enum(['join', 'leave']), word, column, word]),
  z.tuple([z.enum(['block', 'span']), word, word, word]),
  z.tuple([z.literal('swap'), word, ordinal, word]),
  z.tuple([z.literal('insert'), word, ordinal, word, ordinal]),
]);

/** A change to one entry of a file that others write too. docs/accounts.md describes the kinds. */
export type Edit = z.infer<typeof edit>;

/** Like the journal's other lists, but a word is any bytes. */
export function encodeEdits(edits: readonly Edit[]): string {
  return joinLines(edits.map((words) => words.map((each) => encodeBytes(String(each))).join(' ')));
}

/** Undefined if the text is damaged. */
export function decodeEdits(text: string): Edit[] | undefined {
  return z.array(edit).safeParse(linesOf(text).map((line) => line.split(' ').map(decodeBytes))).data;
}

/** guard/undo-edits.sh must give the same bytes. */
export function applyEdits(edits: readonly Edit[], contents: Buffer): Buffer {
  // A shell cannot hold a NUL.
  const lines = linesOf(textOf(contents).replaceAll('\0', ''));
  const edited = joinLines(edits.reduce(applyEdit, lines));
  return edited === joinLines(lines) ? contents : bytesOf(edited);
}

function applyEdit(lines: readonly string[], edit: Edit): string[] {
  const keyed = (line: string): boolean => line.startsWith(edit[1]);
  const inColumn = (number: number, change: (value: string) => string): string[] => {
    const found = lines.findIndex(keyed);
    const changeLine = (line: string): string =>
      line
        .split(':')
        .map((value, index) => (index === number - 1 ? change(value) : value))
        .join(':');
    return lines.map((line, index) => (index === found ? changeLine(line) : line));
  };
  switch (edit[0]) {
    case 'put':
      return lines.some(keyed) ? [...lines] : [...lines, edit[2]];
    case 'drop':
      return lines.filter((line) => !keyed(line));
    case 'erase':
      return lines.filter((line) => withoutCr(line) !== edit[1]);
    case 'field':
      return inColumn(edit[2], (value) => (value === edit[3] ? edit[4] : value));
    case 'join':
      return inColumn(edit[2], (list) =>
        [...membersOf(list), ...(membersOf(list).includes(edit[3]) ? [] : [edit[3]])].join(','),
      );
    case 'leave':
      return inColumn(edit[2], (list) =>
        membersOf(list)
          .filter((member) => member !== edit[3])
          .join(','),
      );
    case 'block':
      return withLineInBlock(lines, edit[1], edit[2], edit[3]);
    case 'span': {
      const bare = lines.map(withoutCr);
      const start = bare.indexOf(edit[1]);
      const stop = start < 0 ? -1 : bare.indexOf(edit[2], start + 1);
      return stop < 0 ? [...lines] : spliced(lines, start, stop + 1, edit[3]);
    }
    case 'swap': {
      const at = indexOfNth(lines, edit[1], edit[2]);
      return at === undefined ? [...lines] : spliced(lines, at, at + 1, edit[3]);
    }
    case 'insert': {
      const first = withoutCr(edit[3].split('\n')[0] ?? '');
      if (lines.filter((line) => withoutCr(line) === first).length >= edit[4]) return [...lines];
      const at = edit[2] === 0 ? 0 : (indexOfNth(lines, edit[1], edit[2]) ?? lines.length - 1) + 1;
      return spliced(lines, at, at, edit[3]);
    }
  }
}

function indexOfNth(lines: readonly string[], line: string, nth: number): number | undefined {
  return lines.flatMap((each, index) => (withoutCr(each) === line ? [index] : []))[nth - 1];
}

function spliced(lines: readonly string[], start: number, end: number, text: string): string[] {
  return [...lines.slice(0, start), ...(text === '' ? [] : text.split('\n')), ...lines.slice(end)];
}

export function withLineInBlock(
  lines: readonly string[],
  begin: string,
  end: string,
  line: string,
): string[] {
  const bare = lines.map(withoutCr);
  const start = bare.indexOf(begin);
  if (start < 0) return [...lines, begin, line, end];
  const stop = bare.findIndex((each, index) => index > start && (each === end || each === line));
  if (stop < 0) return [...lines, line, end];
  return bare[stop] === end ? lines.toSpliced(stop, 0, line) : [...lines];
}
