import { isUtf8 } from 'node:buffer';
import { printable } from '@hostkeel/host-model';
import { holdsPrivateKey } from '@hostkeel/ignition';

const LARGEST_SHOWN_BYTES = 256 * 1024;
const LONGEST_LINE = 400;

export const PASSWORD_HASH =
  /\$(?:\d[a-z]?|g?y|apr1|argon2\w+|md5|sha1)\$[\w./$=,+]{16,}|grub\.pbkdf2\.\S+|\{S?SHA\}\S+/g;
const PASSWORD_FILE = /\/(g?shadow-?|\.?htpasswd)$/;
const REGISTRY_CREDENTIALS = /"(auths?|identitytoken)"\s*:/;

/** Why no line of a file may be shown, given each version of it that would be. */
export function whyNotShown(path: string, ...contents: Buffer[]): string | undefined {
  if (contents.some((each) => each.includes(0) || !isUtf8(each))) return 'binary';
  if (contents.some((each) => each.length > LARGEST_SHOWN_BYTES)) return 'too large to show';
  const secret = contents
    .map(String)
    .some((text) => holdsPrivateKey(text) || REGISTRY_CREDENTIALS.test(text));
  return secret || PASSWORD_FILE.test(path) ? 'holds credentials, not shown' : undefined;
}

/** One line of a user's text, cut short, with no password hash and no control character but the tab. */
export function showLine(line: string): string {
  const safe = line.replace(PASSWORD_HASH, '(password hash)');
  const short = safe.length > LONGEST_LINE ? `${safe.slice(0, LONGEST_LINE)}...` : safe;
  return short.split('\t').map(printable).join('\t');
}
