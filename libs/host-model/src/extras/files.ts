import * as z from 'zod';

export const absentPath = z.strictObject({ path: z.string() });
export type AbsentPath = z.infer<typeof absentPath>;

/** Owns one line or one marked block of a file that is otherwise the host's. */
export const fileEdit = z.strictObject({
  path: z.string(),
  /** Tells the edits of one file apart, and stands in a block's markers. */
  name: z.string().min(1),
  line: z.string().optional(),
  /** The line takes the place of the last one that starts with this, leading white space aside. */
  replaces: z.string().optional(),
  block: z.string().optional(),
  /** What starts a comment in the file, for a block's markers. "#" if absent. */
  comment: z.string().optional(),
});
export type FileEdit = z.infer<typeof fileEdit>;

/** What may not be among a user's authorized keys. */
export const keyRule = z.strictObject({
  user: z.string().min(1),
  absent: z.array(z.string()).optional(),
  /** Only the config's keys stay. */
  exclusive: z.boolean().optional(),
});
export type KeyRule = z.infer<typeof keyRule>;

const MARKER = /(?:BEGIN|END) \S+ managed by Hostkeel[ \t\r]*$/;

/** The lines that open and close a block. */
export function blockMarkers({ name, comment = '#' }: Pick<FileEdit, 'name' | 'comment'>): [string, string] {
  return [`${comment} BEGIN ${name} managed by Hostkeel`, `${comment} END ${name} managed by Hostkeel`];
}

export function isBlockMarker(line: string): boolean {
  return MARKER.test(line);
}

/** What tells a key from others on a line of authorized_keys, whatever its options and comment. */
export function keyMaterial(line: string): string | undefined {
  const words = line
    .replace(/"(?:\\"|[^"])*"/g, '')
    .split(/[ \t]+/)
    .filter(Boolean);
  if (words[0]?.startsWith('#')) return undefined;
  // The type comes first, or second after options. sshd reads past other white space in base64.
  return words
    .slice(1, 3)
    .map((word) => word.replace(/[\s=]/g, ''))
    .find((word) => /^[A-Za-z\d+/]{16,}$/.test(word) && word.startsWith('AAAA'));
}

const ACCOUNT_FILE = /^\/(?:etc|usr\/lib)\/(?:passwd|shadow|group|gshadow)$/;
const KERNEL_FILE = /^\/(?:proc|sys|dev)(?:\/|$)/;
const KEY_FILE = /\/\.ssh\/authorized_keys(?:2|\.d\/[^/]+)?$/;
const VITAL = [
  /^\/(?:(?:usr\/)?(?:s?bin|lib|lib64)|boot|etc|home|root|run|usr|var|var\/run)?$/,
  /^\/etc\/(?:fstab|machine-id|os-release)$/,
  /^(?:\/usr)?\/(?:bin\/(?:sh|systemctl|systemd-run)|sbin\/init|lib\/os-release|lib\/systemd\/systemd)$/,
];

/** Why no config may remove a path, or edit it. The answer follows the path in a sentence. */
export function reservedPathProblem(path: string, use: 'absent' | 'edit'): string | undefined {
  if (ACCOUNT_FILE.test(path)) return "holds the host's accounts; declare users and groups instead";
  if (KERNEL_FILE.test(path)) return "is the kernel's, and on no disk; use a sysctl or a module instead";
  if (use === 'edit')
    return KEY_FILE.test(path) ? "holds SSH keys; declare them as the user's keys instead" : undefined;
  return VITAL.some((pattern) => pattern.test(path))
    ? 'is needed to start the host or to undo a change; take it off the list'
    : undefined;
}
