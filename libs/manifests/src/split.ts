/** The text of one document, and its offset in the file. */
export interface Chunk {
  text: string;
  offset: number;
}

/**
 * Divides a file at "---" lines and between concatenated JSON objects. kubectl does so before it parses, which
 * keeps anchors to their own document, and lets an error in one document leave the others readable.
 */
export function splitDocuments(text: string): Chunk[] {
  const chunks: Chunk[] = [];
  let start = 0;
  const cut = (end: number): void => {
    // Files joined with cat keep their byte order marks.
    const offset = text[start] === '\ufeff' ? start + 1 : start;
    const document = text.slice(offset, end);
    // A directive describes the document after it, and changes nothing in it that Kubernetes can use.
    if (document.includes('%YAML ') && /^%YAML .*(?:\n\s*)?$/.test(document.replace(/^#.*\n/gm, ''))) return;
    for (const chunk of splitJson(document, offset) ?? [{ text: document, offset }]) chunks.push(chunk);
  };
  for (const separator of text.matchAll(/(?<=^|\n)\ufeff?---(?:[ \t]+#[^\n]*|[ \t]*)(?:\n|$)/g)) {
    cut(separator.index);
    start = separator.index + separator[0].length;
  }
  cut(text.length);
  return chunks;
}

/** Undefined unless the text is JSON objects and nothing else. */
function splitJson(text: string, offset: number): Chunk[] | undefined {
  const chunks: Chunk[] = [];
  let [depth, start, inString] = [0, 0, false];
  for (let index = 0; index < text.length; index++) {
    const character = text.charAt(index);
    if (inString) {
      if (character === '\\') index++;
      else if (character === '"') inString = false;
    } else if (character === '{') {
      if (depth++ === 0) start = index;
    } else if (depth === 0) {
      if (!/\s/.test(character)) return undefined;
    } else if (character === '"') {
      inString = true;
    } else if (character === '}' && --depth === 0) {
      chunks.push({ text: text.slice(start, index + 1), offset: offset + start });
    }
  }
  return depth === 0 && chunks.length > 1 ? chunks : undefined;
}
