import { isUtf8 } from 'node:buffer';
import { hidePasswords, printable } from '@hostkeel/host-model';
import { holdsPrivateKey } from '@hostkeel/ignition';

const LARGEST_SHOWN_BYTES = 256 * 1024;
const LONGEST_LINE = 400;

const WITHHELD = 'holds credentials, not shown';
const PASSWORD_FILE =
  /\/(g?shadow-?|opasswd|\.?htpasswd|\.netrc|\.pgpass|\.git-credentials|apt\/auth\.conf(\.d\/[^/]+)?)$/;
const CREDENTIALS = [
  // A pull secret, also inside a quoted string.
  /"(auths?|identitytoken)\\*"\s*:/,
  // A registry's login, as containerd and as k3s and RKE2 write it.
  /registry\.configs\.\S{1,300}\.auth\]/,
  /\bauth {0,8}[:=](?:[ \t\r\n]|#[^\n]{0,200}\n){0,60}\{? {0,8}(username|password|auth|token|identity_?token) {0,8}[:=]/,
  // The private key of a kubeconfig.
  /client-key-data"?:/,
];

/** Why no line of a file may be shown, given each version of it that would be. */
export function whyNotShown(path: string, ...contents: Buffer[]): string | undefined {
  if (contents.some((each) => each.includes(0) || !isUtf8(each))) return 'binary';
  if (contents.some((each) => each.length > LARGEST_SHOWN_BYTES)) return 'too large to show';
  return PASSWORD_FILE.test(path) || contents.map(String).some(holdsCredentials) ? WITHHELD : undefined;
}

function holdsCredentials(text: string): boolean {
  return holdsPrivateKey(text) || CREDENTIALS.some((pattern) => pattern.test(text));
}

/** A name, a setting or a message without its passwords, or nothing of it if it holds other credentials. */
export function hideSecrets(value: string): string {
  return holdsCredentials(value) ? `(${WITHHELD})` : hidePasswords(value);
}

/** A name or a setting, whole and on one line. */
export function showValue(value: string): string {
  return printable(hideSecrets(value));
}

/** One line of a user's text, cut short, with no password and no control character but the tab. */
export function showLine(line: string): string {
  const safe = hidePasswords(line);
  const short = safe.length > LONGEST_LINE ? `${safe.slice(0, LONGEST_LINE)}...` : safe;
  return short.split('\t').map(printable).join('\t');
}
