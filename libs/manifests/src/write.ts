import { defineScalarTag, dump, DUMP_SCHEMA, NOT_RESOLVED } from 'js-yaml';
import { resolvePlain } from './scalars.js';

/** Makes the writer quote text such as `0X1f`, which only kubectl would take for a number. */
const kubectlNumber = defineScalarTag('!kubectl-number', {
  implicit: true,
  resolve: (source) => (typeof resolvePlain(source) === 'number' ? source : NOT_RESOLVED),
  identify: () => false,
});

/** YAML that kubectl reads back as the same value. Long lines stay whole, so that a data URL can be copied. */
export function toYaml(value: unknown): string {
  try {
    return dumped(value);
  } catch (cause) {
    // js-yaml's patterns overflow their stack on a text of several megabytes.
    if ((cause as Error).name !== 'RangeError') throw cause;
    return withLongTextsQuoted(value);
  }
}

const LONG_TEXT = 100_000;

/** A JSON string is a YAML one, once the characters that YAML does not allow are escaped. */
function withLongTextsQuoted(value: unknown): string {
  const mark = `text-${crypto.randomUUID()}-`;
  const texts: string[] = [];
  const json = JSON.stringify(value, (_, each: unknown) =>
    typeof each === 'string' && each.length > LONG_TEXT ? `${mark}${texts.push(each) - 1}` : each,
  );
  return dumped(JSON.parse(json)).replace(new RegExp(`${mark}(\\d+)`, 'g'), (_, index: string) =>
    JSON.stringify(texts[Number(index)]).replace(
      /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g,
      (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
    ),
  );
}

function dumped(value: unknown): string {
  const schema = DUMP_SCHEMA.withTags(kubectlNumber);
  return dump(value, { schema, lineWidth: -1, noRefs: true, skipInvalid: true });
}
