import { Buffer, isUtf8 } from 'node:buffer';
import type { Position, Problem } from './problem.js';

/** Decodes as kubectl does: UTF-16 after its byte order mark, and otherwise UTF-8. Lines end in "\n". */
export function decodeText(input: Uint8Array): { text?: string; problems: Problem[] } {
  const bytes = Buffer.from(input.buffer, input.byteOffset, input.length);
  const mark = bytes.toString('hex', 0, 2);
  const isUtf16 = mark === 'fffe' || mark === 'feff';
  const units = bytes.subarray(0, bytes.length & ~1);
  const decoded = isUtf16
    ? (mark === 'feff' ? Buffer.from(units).swap16() : units).toString('utf16le')
    : bytes.toString();
  const text = withLineFeeds(decoded.replace(/^\ufeff/, ''));
  const problem = (severity: Problem['severity'], at: string, message: string): Problem[] => [
    { ...positionsIn(text)(text.indexOf(at)), severity, path: [], message },
  ];
  if (text.includes('\0')) {
    return {
      problems: problem(
        'error',
        '\0',
        'this is binary, or UTF-16 without a byte order mark; save it as UTF-8',
      ),
    };
  }
  if (isUtf16 || isUtf8(bytes)) return { text, problems: [] };
  return {
    text,
    problems: problem(
      'warning',
      '\ufffd',
      'bytes that are not UTF-8 are read as U+FFFD; save the file as UTF-8',
    ),
  };
}

/** In pieces, because one replacement of millions of matches would fill the heap. */
function withLineFeeds(text: string): string {
  if (!text.includes('\r')) return text;
  const pieces: string[] = [];
  for (let start = 0, end; start < text.length; start = end) {
    end = start + 65_536;
    if (text[end] === '\n') end++;
    pieces.push(text.slice(start, end).split(/\r\n?/).join('\n'));
  }
  return pieces.join('');
}

/** Turns offsets into positions. The lines are only indexed once a position is wanted. */
export function positionsIn(text: string): (offset: number) => Position {
  let starts: number[] | undefined;
  return (offset) => {
    starts ??= lineStarts(text);
    let [low, high] = [0, starts.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if ((starts[middle] ?? 0) <= offset) low = middle;
      else high = middle - 1;
    }
    return { line: low + 1, column: offset - (starts[low] ?? 0) + 1 };
  };
}

function lineStarts(text: string): number[] {
  const starts = [0];
  for (let end = text.indexOf('\n'); end >= 0; end = text.indexOf('\n', end + 1)) starts.push(end + 1);
  return starts;
}
