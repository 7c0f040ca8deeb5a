import { Buffer } from 'node:buffer';
import { createHash } from 'node:crypto';
import { PRIVATE_KEY_PATTERN, PRIVATE_KEY_REFUSAL } from '@hostkeel/api';

export { PRIVATE_KEY_REFUSAL };

const PUBLIC_KEY = /(?:^|\s)((?:ssh|ecdsa|sk)-[\w@.-]{1,64})[ \t]+(\S+)[ \t]*(.*)$/;
const ANOTHER_KEY = /(?:ssh|ecdsa|sk)-[\w@.-]{1,64}[ \t]+AAAA/;
/** What may come before a key's type, once quoted values are taken out. */
const OPTIONS = /^(?:[a-z][a-z\d,-]*)?$/i;

/** How many length-prefixed fields each type of key has, its name included. */
const FIELD_COUNTS = new Map([
  ['ssh-ed25519', 2],
  ['ssh-rsa', 3],
  ['ssh-dss', 5],
  ['ecdsa-sha2-nistp256', 3],
  ['ecdsa-sha2-nistp384', 3],
  ['ecdsa-sha2-nistp521', 3],
  ['sk-ssh-ed25519@openssh.com', 3],
  ['sk-ecdsa-sha2-nistp256@openssh.com', 4],
]);

export function holdsPrivateKey(text: string): boolean {
  return PRIVATE_KEY_PATTERN.test(text);
}

/** The lines of an authorized_keys text that sshd reads: not blank, and no comments. */
export function keyLines(text: string): string[] {
  return text
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => line !== '' && !line.startsWith('#'));
}

/** Why sshd would skip a line of `text`. The answer never shows the line, which may be a secret. */
export function publicKeyProblem(text: string): string | undefined {
  const lines = keyLines(text);
  for (const [index, line] of lines.entries()) {
    const problem = lineProblem(line);
    if (problem) {
      const subject = lines.length > 1 ? `key ${index + 1} of ${lines.length}` : 'the key';
      return `${subject} ${problem}; paste the whole line of the .pub file`;
    }
  }
  return undefined;
}

/** Why `text` cannot be an `sshKey`, which replaces the keys that people log in with and so must be exact. */
export function sshKeyProblem(text: string): string | undefined {
  if (holdsPrivateKey(text)) return PRIVATE_KEY_REFUSAL;
  return publicKeyProblem(text) ?? keyLines(text).map(layoutProblem).find(Boolean);
}

function layoutProblem(line: string): string | undefined {
  const bare = withoutQuotedOptions(line);
  const match = matchKey(bare);
  if (ANOTHER_KEY.test(match?.[3] ?? ''))
    return 'two keys are on one line, so sshd would skip the second; give each its own line (in YAML, "sshKey: |")';
  if (/(?!\t)\p{Cc}/u.test(line)) return 'a key holds a control character; remove it';
  if (!OPTIONS.test(bare.slice(0, match ? -match[0].length : undefined).trim()))
    return "the text before a key's type is not a list of sshd options; remove it";
  return undefined;
}

/** Names a key as `ssh-keygen -l` does. */
export function describeKey(line: string): string {
  const [, type, data = '', comment = ''] = matchKey(line) ?? [];
  if (!type || lineProblem(line)) return 'a malformed key';
  const digest = createHash('sha256').update(Buffer.from(data, 'base64')).digest('base64');
  return `${type} SHA256:${digest.replace('=', '')} ${comment}`.trim();
}

function lineProblem(line: string): string | undefined {
  const [, type = '', data = ''] = matchKey(withoutQuotedOptions(line)) ?? [];
  const count = FIELD_COUNTS.get(type);
  if (count === undefined && !type.includes('-cert-'))
    return 'is not a type such as ssh-ed25519 followed by base64';
  const fields = /^[A-Za-z\d+/]+={0,2}$/.test(data) ? splitFields(Buffer.from(data, 'base64')) : undefined;
  if (count !== undefined && fields?.length !== count) return 'is damaged or cut short';
  return count === undefined || fields?.[0]?.toString() === type
    ? undefined
    : `is not the ${type} key that it claims to be`;
}

/** A match runs to the end and crosses no line break. Trying before the last one would take quadratic time. */
function matchKey(line: string): RegExpExecArray | null {
  const lastBreak = Math.max(0, ...['\n', '\r', '\u2028', '\u2029'].map((each) => line.lastIndexOf(each)));
  return PUBLIC_KEY.exec(line.slice(lastBreak));
}

function withoutQuotedOptions(line: string): string {
  return line.replace(/="[^"]*(?:(?<=\\)"[^"]*)*"/g, '');
}

function splitFields(blob: Buffer): Buffer[] | undefined {
  const fields: Buffer[] = [];
  let offset = 0;
  while (offset + 4 <= blob.length) {
    const end = offset + 4 + blob.readUInt32BE(offset);
    fields.push(blob.subarray(offset + 4, end));
    offset = end;
  }
  return offset === blob.length ? fields : undefined;
}
