import { printable } from '@hostkeel/host-model';
import { hideSecrets } from '../plan/showable.js';

/** All that the page is told passes here. No string keeps a password or a key, or a control character but a newline or a tab. */
export function toSafeJson(value: object): string {
  return JSON.stringify(value, (_, each: unknown) => (typeof each === 'string' ? safe(each) : each));
}

/** Line by line, so that a log keeps its other lines. Only a log has a key on several, and comes without it. */
function safe(text: string): string {
  return text.replace(/[^\n]+/g, (line) => hideSecrets(line).replace(/[^\t]+/g, printable));
}
