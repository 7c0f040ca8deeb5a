/** What one value takes of the heap while it is read, with its place in the file. */
const BYTES_PER_VALUE = 600;
/** A text is held as it was read, as it is rendered and as it is printed. */
const COPIES = 3;
/** One such character makes V8 keep the whole text at two bytes for each. */
const WIDE = /[\u0100-\uffff]/;
/** A line or an escape inside a long text costs far less than a value. */
const PIECE = 1 / 8;
const ALWAYS_FITS = 100_000;
const BLOCK_HEADER = /^[|>][-+\d]{0,2}(?:\s|$)/;

/** What the files that were read so far take of the heap. Files that are held together share one. */
export interface Load {
  bytes: number;
  values: number;
  /** The size of the heap. It is asked only about large input. */
  heapBytes: () => number;
}

/**
 * Adds the text to the load, or says why it cannot be parsed in its heap.
 * The parser cannot be stopped, so it is judged beforehand.
 */
export function addToLoad(text: string, load: Load): string | undefined {
  const bytes = load.bytes + text.length * (WIDE.test(text) ? 2 : 1);
  const heap = bytes < ALWAYS_FITS ? Infinity : load.heapBytes();
  const limit = Math.floor((heap - COPIES * bytes) / BYTES_PER_VALUE);
  const values = load.values + weigh(text, limit - load.values);
  if (values <= limit) {
    Object.assign(load, { bytes, values });
    return undefined;
  }
  const subject = load.bytes > 0 ? 'with the files before it, the file' : 'the file';
  const passed = limit > 0 ? `${limit} values` : `${Math.floor(heap / COPIES / 2 ** 20)} MiB of text`;
  return (
    `${subject} passes the limit of ${passed} for a heap of ${Math.round(heap / 2 ** 20)} MiB; ` +
    'give less input, or raise --max-old-space-size in NODE_OPTIONS'
  );
}

/** An estimate, in which a collection counts twice. It stops once it is past the limit. */
function weigh(text: string, limit: number): number {
  let weight = 0;
  /** The indentation of the line that began the present block of text. */
  let block = Infinity;
  /** How many brackets are open. */
  let depth = 0;
  for (let start = 0, end; start < text.length && weight <= limit; start = end + 1) {
    end = text.indexOf('\n', start);
    if (end < 0) end = text.length;
    const line = text.slice(start, end);
    const indentation = line.search(/\S/);
    if (indentation < 0 || indentation > block) {
      weight += PIECE;
      continue;
    }
    const { values, opensBlock, open } = weighLine(line, depth);
    depth = open;
    weight += values;
    block = opensBlock ? line.search(/[^ -]/) : Infinity;
  }
  return weight;
}

function weighLine(line: string, depth: number): { values: number; opensBlock: boolean; open: number } {
  let [values, atStart, open] = [0, true, depth];
  for (let index = 0; index < line.length; index++) {
    const character = line.charAt(index);
    const standsAlone = index + 1 === line.length || line[index + 1] === ' ';
    if (character === ']' || character === '}') open = Math.max(0, open - 1);
    if (character === ' ' || character === ']' || character === '}') continue;
    if (character === '#' && (index === 0 || line[index - 1] === ' ')) break;
    if (character === '[' || character === '{') {
      values += 2;
      open++;
      atStart = true;
    } else if (character === ',' && open > 0) {
      atStart = true;
    } else if (character === ':' && (standsAlone || line[index - 1] === '"')) {
      if (index + 1 === line.length) values++;
      atStart = true;
    } else if (atStart) {
      values++;
      if ('|>'.includes(character) && BLOCK_HEADER.test(line.slice(index, index + 4)))
        return { values, opensBlock: true, open };
      atStart = character === '-' && standsAlone;
      if (character !== '"' && character !== "'") continue;
      while (++index < line.length && line[index] !== character) {
        if (character === "'" || line[index] !== '\\') continue;
        index++;
        values += PIECE;
      }
    }
  }
  return { values, opensBlock: false, open };
}
