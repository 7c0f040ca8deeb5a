import { printable } from '@hostkeel/host-model';

export type FieldPath = readonly (string | number)[];

/** One problem in a config. Its message says how to mend it, and never holds contents or password hashes. */
export interface Finding {
  severity: 'error' | 'warning';
  path: FieldPath;
  message: string;
  /** The key is at fault, not its value. */
  onKey?: boolean;
  /** The only fault is a source of this scheme, which a plugin could serve. */
  unserved?: string;
}

export function error(path: FieldPath, message: string): Finding {
  return { severity: 'error', path, message };
}

export function warning(path: FieldPath, message: string): Finding {
  return { severity: 'warning', path, message };
}

export function hasErrors(findings: readonly Pick<Finding, 'severity'>[]): boolean {
  return findings.some(({ severity }) => severity === 'error');
}

const LONGEST_QUOTE = 120;

/** A user's word, made safe and short enough for a message. */
export function quote(text: string): string {
  return `"${printable(text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}...` : text)}"`;
}

/** As in `spec.config.storage.files[0].path`. */
export function formatPath(path: FieldPath): string {
  const steps = path.map((step) => {
    if (typeof step === 'number') return `[${step}]`;
    return /^[\w-]{1,64}$/.test(step) ? `.${step}` : `[${quote(step)}]`;
  });
  return steps.join('').replace(/^\./, '');
}

/** The input is refused already, and a finding for each of a million entries would fill the heap. */
export function areEnough(findings: readonly Finding[]): boolean {
  const last = findings.at(-1);
  // A plugin may yet serve the source, and then it is no error.
  return findings.length > 20_000 && last?.severity === 'error' && last.unserved === undefined;
}

/** Applies a check to each entry of a list that may be absent. */
export function checkEach<T>(
  entries: readonly T[] | undefined,
  at: FieldPath,
  check: (entry: T, at: FieldPath) => Finding[],
): Finding[] {
  const findings: Finding[] = [];
  for (const [index, entry] of entries?.entries() ?? []) {
    if (areEnough(findings)) break;
    for (const finding of check(entry, [...at, index])) findings.push(finding);
  }
  return findings;
}
