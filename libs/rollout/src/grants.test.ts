import { withReads } from './grants.js';

it('takes a read of a node only if the view has nothing later', () => {
  const members = [
    { name: 'a', version: '10', unhealthy: 'is not Ready' },
    { name: 'b', version: '10' },
  ];
  const view = { nodes: new Map(members.map((node) => [node.name, node])), pools: [{ members }] };
  const reads = [
    { name: 'a', version: '9' },
    { name: 'b', version: '11' },
  ];
  const { nodes, pools } = withReads(view, reads);
  expect([[...nodes.values()], pools[0].members]).toEqual(Array(2).fill([members[0], reads[1]]));
});
