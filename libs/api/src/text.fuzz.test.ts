import { dictionary } from '@hostkeel/host-model';
import { fuzzText, ODD_KEYS } from '@hostkeel/testing/fuzz';
import * as z from 'zod';
import { parseDuration } from './duration.js';
import { parseImageReference } from './image-reference.js';

it('reads an image reference to a repository that reads as itself', () => {
  fuzzText(['busybox', `a-b.example:5000/c__d/e:v1@sha256:${'0'.repeat(64)}`, '[::1]:80/a'], (text) => {
    const { repository } = parseImageReference(text) ?? {};
    if (repository) expect(parseImageReference(repository)?.repository).toBe(repository);
  });
});

it('reads a duration as a finite number, or not at all', () => {
  fuzzText(['1h30m', '250ms'], (text) => expect(Number.isFinite(parseDuration(text) ?? 0)).toBe(true));
});

it.each(ODD_KEYS)('keeps and checks the key %s in a dictionary', (key) => {
  expect(Object.entries(dictionary(z.string()).parse({ [key]: 'a' }))).toEqual([[key, 'a']]);
  expect(dictionary(z.string()).safeParse({ [key]: 1 }).error.issues).toMatchObject([{ path: [key] }]);
});
