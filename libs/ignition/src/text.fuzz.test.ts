import { finishes, fuzzText, LONG } from '@hostkeel/testing/fuzz';
import { ContentError, decodeDataUrl, encodeDataUrl } from './data-url.js';
import { parseObjectUrl } from './object-url.js';
import { describeKey, sshKeyProblem } from './ssh-keys.js';
import { unitTextProblem } from './validate/unit-text.js';

const KEY = `ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI${'A'.repeat(43)}`;

it('decodes a data URL or refuses it', () => {
  const samples = ['data:,a%20b', 'data:text/plain;charset="utf-8";base64,aGk='];
  fuzzText(
    samples,
    (url) => {
      const bytes = decodeDataUrl(url);
      expect(decodeDataUrl(encodeDataUrl(bytes)).equals(bytes)).toBe(true);
    },
    ContentError,
  );
});

it('reads the URL of a Secret or refuses it', () => {
  fuzzText(['secret:name/key', 'configmap:a.b/c_d'], parseObjectUrl, ContentError);
});

it('judges any unit text', () => {
  fuzzText(['# a\n[Service]\nExecStart=/bin/a \\\n  b\n; c\n'], (text) => {
    expect(unitTextProblem(text) ?? 'line 1 of').toMatch(/^line \d+ of/);
  });
});

it('judges any SSH key', () => {
  fuzzText([`${KEY} me@here`, `command="a \\"b\\"",no-pty ${KEY}\n# c\n${KEY}`], (text) => {
    expect(sshKeyProblem(text) ?? '; ').toContain('; ');
    expect(describeKey(text)).toMatch(/malformed|SHA256:/);
  });
});

it('judges very long SSH keys', () => {
  expect(finishes(() => sshKeyProblem(`${KEY}${'A'.repeat(LONG)}\rb`))).toMatch(/is not a type/);
  expect(sshKeyProblem(`command="${'a'.repeat(20_000_000)}" ${KEY}`)).toBeUndefined();
});
