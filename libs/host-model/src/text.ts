// Line breaks, escape sequences, direction overrides and invisible characters could forge or hide output.
const UNPRINTABLE = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}\u200b\u2060\ufeff\u{e0000}-\u{e007f}]/gu;

/** Makes a user's text safe to show on one line of a terminal or a status message. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (character) =>
    character === '\n'
      ? '\\n'
      : character.replace(/./gs, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
  );
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** `plural(2, 'node')` is "2 nodes". */
export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}
