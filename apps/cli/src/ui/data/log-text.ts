import { PASSWORD_HASH, printable } from '@hostkeel/host-model';
import { holdsPrivateKey } from '@hostkeel/ignition';

const LONGEST_LINE = 2000;
const HIDDEN = '(hidden)';
const VALUE = String.raw`(?:\\?"[^"]*"?|'[^']*'?|\S+)`;
const SECRET_WORD = String.raw`(?:password|passwd|passphrase|secret|token|api[_-]?key|access[_-]?key|creds)`;
/** In each, the first group stays and the rest goes. */
const CREDENTIALS = [
  String.raw`(://)[^\s/]+(?=@)`,
  String.raw`(authorization\\?"?\s?[:=]\s*).+`,
  String.raw`(\bbearer )[\w.~+/=-]{16,}`,
  String.raw`((?:${SECRET_WORD}|"auth)\\?"\s?:\s*)${VALUE}`,
  String.raw`(${SECRET_WORD}(?:=|: +)|--[\w-]{0,20}${SECRET_WORD} +)${VALUE}`,
  String.raw`(\s(?:-u|--user)[ =]["']?[^\s:]{1,100}:)\S+`,
].map((source) => new RegExp(source, 'gi'));
const KEY_END = /END [A-Z0-9 ]{0,40}PRIVATE KEY|^Private-MAC:/;
const KEY_START = /BEGIN [A-Z0-9 ]{0,40}PRIVATE KEY|PuTTY-User-Key-File/;

/** A program's output, with no control character but tabs and line feeds, and without what looks like a credential. */
export function showableLog(log: string): string {
  // A carriage return is how a progress bar starts its line again.
  const lines = log.trimEnd().split(/(?<!\r)\r*\n|\r/);
  // The end of a log may begin in the middle of a key.
  const first = lines.find((line) => KEY_START.test(line) || KEY_END.test(line));
  let inKey = first !== undefined && !KEY_START.test(first);
  const shown = inKey ? ['(private key)'] : [];
  for (const line of lines) {
    if (!inKey) shown.push(holdsPrivateKey(line) ? '(private key)' : showableLine(line));
    inKey = (inKey || KEY_START.test(line)) && !KEY_END.test(line);
  }
  return shown.join('\n');
}

function showableLine(line: string): string {
  // Twice what is shown is searched, so that the cut leaves no half of a credential that no pattern knows.
  const searched = line.slice(0, 2 * LONGEST_LINE).replace(PASSWORD_HASH, '(password hash)');
  const safe = CREDENTIALS.reduce((text, pattern) => text.replace(pattern, `$1${HIDDEN}`), searched);
  const short = line.length > LONGEST_LINE ? `${safe.slice(0, LONGEST_LINE)}...` : safe;
  return short.split('\t').map(printable).join('\t');
}
