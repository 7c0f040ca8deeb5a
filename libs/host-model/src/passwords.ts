/** A unit doubles a dollar sign, and a shell puts a backslash before it. */
const DOLLAR = String.raw`(?:\\{0,4}\$){1,2}`;
const SCHEME = String.raw`(?:\d[a-z]?|g?y|apr1|argon2\w{1,2}|md5(?:,rounds=\d+)?|sha1|scrypt|pbkdf2[\w-]{0,8})`;
export const PASSWORD_HASH = new RegExp(
  [
    String.raw`${DOLLAR}${SCHEME}${DOLLAR}(?:[\w./$=,+]|\\{1,4}\$){16,}`,
    String.raw`grub\.pbkdf2\.[\w.]+`,
    String.raw`\{(?:S?SHA\d*|S?MD5|CRYPT)\}[\w./+=]{8,}`,
  ].join('|'),
  'g',
);
/** Each matches a password, after a group that holds what leads up to it. */
const PASSWORDS = [
  // What comes before a digest is an image's tag.
  /(:\/\/[^\s/:"]{0,256}:)[^\s/"]+(?=@(?!sha(?:256|512):))/g,
  // A proxy may be given with no scheme.
  /(proxy["']? ?[=: ] ?["']?[^\s/:@]{1,256}:)[^\s/]{1,256}(?=@)/gi,
  /(proxy_password {0,8}= {0,8})(?!\(password)\S+/gi,
  /(authorization["']? ?[=:] ?\[?["']?(?:basic|bearer) )[\w.~+/=-]+/gi,
  /(\bsystemd\.set_credential(?:_binary)?=[^\s:]{1,256}:|\brd\.iscsi\.(?:in\.)?password=)(?!\(password)[^\s"']+/g,
];

/** Puts a placeholder for each password hash, and for each password that its surroundings give away. */
export function hidePasswords(text: string): string {
  return PASSWORDS.reduce(
    (rest, pattern) => rest.replace(pattern, '$1(password)'),
    text.replace(PASSWORD_HASH, '(password hash)'),
  );
}
