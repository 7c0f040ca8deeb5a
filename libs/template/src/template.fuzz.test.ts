import { fuzzText, ODD_KEYS } from '@hostkeel/testing/fuzz';
import { fillTemplate, TemplateError } from './template.js';

const node = { name: 'n', labels: { a: 'b' }, addresses: [{ type: 'InternalIP', address: '10.0.0.1' }] };

it('fills in a template or refuses it', () => {
  const sample = '{{ node.name }} {{ node.labels["a"] }}\n{{ node.addresses.InternalIPv4 }} {{ "{{" }}';
  fuzzText([sample], (text) => fillTemplate(text, node), TemplateError);
});

it.each(ODD_KEYS)('finds the label %s only on a node that has it', (key) => {
  const text = `{{ node.labels.${key} }}`;
  expect(fillTemplate(text, { ...node, labels: { [key]: 'x' } })).toBe('x');
  expect(() => fillTemplate(text, node)).toThrow(TemplateError);
});
