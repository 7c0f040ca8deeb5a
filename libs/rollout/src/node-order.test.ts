import { rolloutOrder, viewNode } from './node.js';

it.each(['constructor', 'toString', 'zone'])('puts nodes without the label %s last', (key) => {
  const nodes = [{}, { [key]: 'z' }].map((labels, n) => viewNode({ metadata: { name: `n${n}`, labels } }));
  expect(nodes.sort(rolloutOrder(key)).map(({ name }) => name)).toEqual(['n1', 'n0']);
});
