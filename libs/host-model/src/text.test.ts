import { printable } from './text.js';

it('writes what cannot be seen as JSON would escape it', () => {
  const text = 'a\n\u001b\u202e\u200b\u{e0041}é';
  expect(printable(text)).toBe(String.raw`a\n\u001b\u202e\u200b\udb40\udc41` + 'é');
  expect(JSON.parse(`"${printable(text)}"`)).toBe(text);
});
