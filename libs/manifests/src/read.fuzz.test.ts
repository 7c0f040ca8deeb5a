import { finishes, fuzzText, LONG, ODD_KEYS } from '@hostkeel/testing/fuzz';
import { readManifests } from './read.js';
import { toYaml } from './write.js';

const read = (text: string) => finishes(() => readManifests(Buffer.from(text)));

it('reads any text, or says where it is wrong', () => {
  const samples = [
    '%YAML 1.1\n---\nkind: A # b\nc: &c {d: [0o644, "e\\n", !!int 1]}\nf:\n  <<: *c\n  g: |\n    h\n---\ni: [\nj]\n',
    '{"kind": "List", "items": [{"a": 1.5e3}, null]}\n{"b": "\\u00e9"}',
  ];
  fuzzText(samples, (text) => {
    const { problems } = readManifests(Buffer.from(text));
    expect(problems.find(({ line, message }) => !(line >= 1 && message.includes('; ')))).toBeUndefined();
  });
});

it('gets through long runs of white space', () => {
  expect(read(`%YAML 1.1${' '.repeat(LONG)}\na`).problems).toHaveLength(1);
  expect(read(`a:\n  b: [\nc,${'\n'.repeat(LONG)}d]`).manifests[0].object).toEqual({ a: { b: ['c', 'd'] } });
});

it('counts a CRLF as one line break wherever it is', () => {
  for (const lead of ['', ' '])
    expect(read(`${lead}${'\r\n'.repeat(40_000)}a: 1`).manifests[0].locate(['a']).line).toBe(40_001);
});

it.each(ODD_KEYS)('reads and writes the key %s like any other', (key) => {
  const [{ object }] = read(`a: &a {${key}: {b: 1}}\nc: {<<: *a}`).manifests;
  const again = read(toYaml(object)).manifests[0].object;
  expect(JSON.stringify(again)).toBe(`{"a":{"${key}":{"b":1}},"c":{"${key}":{"b":1}}}`);
});
