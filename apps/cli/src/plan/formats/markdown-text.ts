// A backslash does not stop a forge from linking "@name" or "#1", which it finds in the rendered text.
// It leaves code alone, so all that could mean something goes there. The texts hold no line break.

const LONGEST_SPAN = 400;
/** Words and small numbers. With a digit among letters it might name a commit or a ticket. */
const PLAIN = /^(?!www$|[a-f]{7,}$)(?:[a-z]+(?:['-][a-z]+)*|\d{1,6})$/i;

function ticksAround(text: string, least: number): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  return '`'.repeat(Math.max(least, longest + 1));
}

export function code(text: string): string {
  const short = text.length > LONGEST_SPAN ? `${text.slice(0, LONGEST_SPAN)}...` : text;
  // Parsers give up on a span with very many backticks for its delimiter.
  const safe = short.replace(/`{16,}/g, (run) => '\\u0060'.repeat(run.length));
  const ticks = ticksAround(safe, 1);
  const space = /^[` ]|[` ]$|^$/.test(safe) ? ' ' : '';
  return `${ticks}${space}${safe}${space}${ticks}`;
}

/** Parsers disagree on an escaped pipe in a table, so none gets there. */
export function codeInCell(text: string): string {
  return code(text.replaceAll('|', '\\u007c'));
}

/** A sentence of ours that has users' text in it. It must start with a word of ours. */
export function prose(sentence: string): string {
  return sentence.replace(/[^ ]+/g, (token) => {
    const [, open = '', word = token, close = ''] = /^(\(?)(.+?)([).,;:]{0,3})$/.exec(token) ?? [];
    return `${open}${PLAIN.test(word) ? word : code(word)}${close}`;
  });
}

export function fenced(language: string, lines: readonly string[]): string[] {
  // cmark counts a fence only up to 255, so a longer one could be closed from within.
  const safe = lines.map((line) => line.replace(/`{200,}/g, (run) => `(${run.length} backticks)`));
  const fence = ticksAround(safe.join('\n'), 3);
  return [`${fence}${language}`, ...safe, fence];
}
