import { hidePasswords, printable } from '@hostkeel/host-model';

/** All that the page is told passes here. No string keeps a password, or a control character but a newline or a tab. */
export function toSafeJson(value: object): string {
  return JSON.stringify(value, (_, each: unknown) =>
    typeof each === 'string' ? hidePasswords(each).replace(/[^\n\t]+/g, printable) : each,
  );
}
