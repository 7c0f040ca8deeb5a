import { fuzzText, fuzzValue, ODD_KEYS } from '@hostkeel/testing/fuzz';
import { CredentialsError, formatAuthFile, mergeAuthFiles, parseAuthFile } from './auth-file.js';

const samples = [
  { auths: { 'a.example:5000/b': { auth: 'YTpi', email: 'c' } }, credHelpers: { 'a.example': 'd' } },
  { 'https://a.example/v1/': { username: 'a', password: 'b', identitytoken: 'c' } },
];
const canonical = (text) => formatAuthFile(parseAuthFile(text).file);

function settles(text) {
  const once = canonical(text);
  expect(canonical(once)).toBe(once);
}

it('gives a pull secret a form that stays, or refuses it', () => {
  fuzzText(
    samples.map((each) => JSON.stringify(each)),
    settles,
    CredentialsError,
  );
  fuzzValue(samples, (value) => settles(JSON.stringify(value)), CredentialsError);
});

it.each(ODD_KEYS)('keeps a registry named %s', (key) => {
  const text = `{"auths":{"${key}":{"auth":"YTpi"}}}`;
  expect(formatAuthFile(mergeAuthFiles([parseAuthFile(text).file]))).toBe(text);
});
