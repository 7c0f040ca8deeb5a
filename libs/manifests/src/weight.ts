/** What one value takes of the heap while it is read, with its place in the file. */
const BYTES_PER_VALUE = 600;
/** A line or an escape inside a long text costs far less than a value. */
const PIECE = 1 / 8;
const ALWAYS_FITS = 100_000;
const BLOCK_HEADER = /^[|>][-+\d]{0,2}(?:\s|$)/;

/** Why the text cannot be parsed in this process's heap. The parser cannot be stopped, so it is judged beforehand. */
export function weightProblem(text: string): string | undefined {
  if (text.length < ALWAYS_FITS) return undefined;
  const heap = process.getBuiltinModule('node:v8').getHeapStatistics().heap_size_limit;
  const limit = Math.floor((heap - 2 * text.length) / BYTES_PER_VALUE);
  if (!weighsMore(text, limit)) return undefined;
  return (
    `the file passes the limit of ${limit} values for a heap of ${Math.round(heap / 2 ** 20)} MiB; ` +
    'split it, or raise --max-old-space-size in NODE_OPTIONS'
  );
}

/** An estimate, in which a collection counts twice. */
function weighsMore(text: string, limit: number): boolean {
  let weight = 0;
  /** The indentation of the line that began the present block of text. */
  let block = Infinity;
  for (let start = 0, end; start < text.length && weight <= limit; start = end + 1) {
    end = text.indexOf('\n', start);
    if (end < 0) end = text.length;
    const line = text.slice(start, end);
    const indentation = line.search(/\S/);
    if (indentation < 0 || indentation > block) {
      weight += PIECE;
      continue;
    }
    const { values, opensBlock } = weighLine(line);
    weight += values;
    block = opensBlock ? line.search(/[^ -]/) : Infinity;
  }
  return weight > limit;
}

function weighLine(line: string): { values: number; opensBlock: boolean } {
  let [values, atStart] = [0, true];
  for (let index = 0; index < line.length; index++) {
    const character = line.charAt(index);
    const standsAlone = index + 1 === line.length || line[index + 1] === ' ';
    if (character === ' ' || character === ']' || character === '}') continue;
    if (character === '#' && (index === 0 || line[index - 1] === ' ')) break;
    if (character === '[' || character === '{') {
      values += 2;
      atStart = true;
    } else if (character === ',') {
      atStart = true;
    } else if (character === ':' && (standsAlone || line[index - 1] === '"')) {
      if (index + 1 === line.length) values++;
      atStart = true;
    } else if (atStart) {
      values++;
      if ('|>'.includes(character) && BLOCK_HEADER.test(line.slice(index, index + 4)))
        return { values, opensBlock: true };
      atStart = character === '-' && standsAlone;
      if (character !== '"' && character !== "'") continue;
      while (++index < line.length && line[index] !== character) {
        if (character === "'" || line[index] !== '\\') continue;
        index++;
        values += PIECE;
      }
    }
  }
  return { values, opensBlock: false };
}
