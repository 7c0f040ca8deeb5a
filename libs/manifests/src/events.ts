import { type Event, parseEvents, YAMLException } from 'js-yaml';
import { MAX_DEPTH, type Position, Unreadable } from './problem.js';
import { describeSyntaxError, UNCLOSED, UNDER_INDENTED } from './syntax-errors.js';
import { positionsIn } from './text.js';

/** A parsed document. Offsets in the events refer to `text`, which may be indented more than the original. */
export interface Parsed {
  text: string;
  events: Event[];
  positionAt: (offset: number) => Position;
}

/** Each mended line costs another parse, so this bounds the characters that are parsed in all. */
const MENDING_BUDGET = 50_000_000;

/**
 * js-yaml follows YAML 1.2 in wanting every line inside brackets or quotes to be indented, while kubectl takes
 * them at any indentation. Leading spaces mean nothing there, so such lines are padded and parsed again.
 */
export function parseDocument(original: string, start: () => Position): Parsed {
  const padding = new Map<number, number>();
  let text = original;
  let width: number | undefined;
  /** Where the latest run of padded lines began: if parsing fails in it, something before it is unclosed. */
  let run: { first: Position; lastOffset: number } | undefined;
  for (let spent = 0; ; spent += text.length) {
    const positionAt = locator(text, padding, start);
    try {
      // The tree enforces the exact limit; this one only keeps the parser's own stack small.
      return { text, events: parseEvents(text, { maxDepth: 2 * MAX_DEPTH }), positionAt };
    } catch (cause) {
      if (!(cause instanceof YAMLException)) throw cause;
      const { position = 0, line = 0, column = 0 } = cause.mark ?? {};
      const lineStart = position - column;
      const inRun = run !== undefined && !/\n[^\S\n]*\S.*\n/.test(text.slice(run.lastOffset, lineStart));
      const here = positionAt(Math.min(position, text.trimEnd().length));
      const first = run && inRun ? run.first : here;
      if (cause.reason !== UNDER_INDENTED || padding.has(line + 1) || spent > MENDING_BUDGET) {
        const unclosed = inRun && (padding.has(line + 1) || UNCLOSED.test(cause.reason));
        const message = describeSyntaxError(unclosed ? UNDER_INDENTED : cause.reason, text, position);
        throw new Unreadable(unclosed ? first : here, message);
      }
      width ??= deepestIndentation(original) + 1;
      padding.set(line + 1, width);
      text = text.slice(0, lineStart) + ' '.repeat(width) + text.slice(lineStart);
      run = { first, lastOffset: lineStart };
    }
  }
}

function deepestIndentation(text: string): number {
  let deepest = 0;
  for (const [indentation] of text.matchAll(/^[- ]+/gm)) deepest = Math.max(deepest, indentation.length);
  return deepest;
}

function locator(
  text: string,
  padding: ReadonlyMap<number, number>,
  start: () => Position,
): Parsed['positionAt'] {
  const within = positionsIn(text);
  return (offset) => {
    const [origin, { line, column }] = [start(), within(offset)];
    const shift = (line === 1 ? origin.column - 1 : 0) - (padding.get(line) ?? 0);
    return { line: origin.line + line - 1, column: Math.max(1, column + shift) };
  };
}
