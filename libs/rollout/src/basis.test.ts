import { INSTALLATION, NOTHING, REBOOT, World } from '../test/world.js';
import { gateQuestions, grantsIn, onIdle, openUpdate } from './index.js';

const basis = (value) => JSON.stringify([['label gpu', value]]);

/** A pool on config A, which has a part for the nodes with the label "gpu". */
function pool() {
  const world = new World();
  for (const name of ['n1', 'n2', 'n3']) {
    const host = { config: 'A', installation: INSTALLATION, basis: basis(null) };
    world.patch(name, onIdle(world.node(name), host, INSTALLATION));
  }
  world.status();
  return world;
}

function apply(world, name, value) {
  const node = world.node(name);
  const view = { ...world.snapshot().view, slots: world.ledger.spec.slots };
  const { patch, granted } = grantsIn(view)(node, { ...openUpdate(node), basis: basis(value) }, NOTHING);
  expect(granted).toBeDefined();
  world.patch(name, patch);
}

it('updates a node again when a label that its config read changes, and no other', () => {
  const world = pool();
  world.label('n1', { other: 'x' });
  expect(world.reconcile()).toEqual([]);

  world.label('n2', { gpu: 'yes' });
  expect(world.status().updatedMachineCount).toBe(2);
  expect(world.reconcile()).toEqual(['n2']);
  apply(world, 'n2', 'yes');
  world.end('n2');
  expect([world.reconcile(), world.status().updatedMachineCount]).toEqual([[], 3]);
  expect(world.node('n2').update.previous).toBeUndefined();
});

it('keeps to the budget and to a pause', () => {
  const world = pool();
  world.edit({ paused: true });
  for (const name of ['n1', 'n2']) world.label(name, { gpu: 'yes' });
  expect(world.reconcile()).toEqual([]);
  world.edit({ paused: false });
  expect(world.reconcile()).toEqual(['n1']);
});

it('goes once more if the label changed during the update', () => {
  const world = pool();
  world.label('n1', { gpu: 'a' });
  world.reconcile();
  apply(world, 'n1', 'a');
  world.label('n1', { gpu: 'b' });
  world.end('n1');
  expect(world.reconcile()).toEqual(['n1']);
});

it('recovers when the label that brought a bad part is taken off', () => {
  const world = pool();
  world.label('n1', { gpu: 'yes' });
  world.reconcile();
  apply(world, 'n1', 'yes');
  world.end('n1', 'RolledBack', 'a check failed');
  expect([world.reconcile(), world.status().degradedMachineCount]).toEqual([[], 1]);

  world.label('n1', { gpu: null });
  expect(world.reconcile()).toEqual(['n1']);
  apply(world, 'n1', null);
  world.end('n1');
  world.reconcile();
  expect(world.status()).toMatchObject({ degradedMachineCount: 0, updatedMachineCount: 3 });
});

it('learns from the host what its config read, when the Node is made anew', () => {
  const world = pool();
  const host = { config: 'A', installation: INSTALLATION, basis: basis('yes') };
  world.patch(world.add('n4'), onIdle(world.node('n4'), host, INSTALLATION));
  expect(world.reconcile()).toEqual(['n4']);
});

it('does not pass the gates as a config that the pool has proved', () => {
  const world = pool();
  world.label('n1', { gpu: 'yes' });
  expect(gateQuestions(world.snapshot().view.pools[0])).toMatchObject([{ config: 'A', proven: false }]);
});

it('ends the drain when the label is taken off again', () => {
  const world = pool();
  world.label('n1', { gpu: 'yes' });
  world.reconcile();
  const view = { ...world.snapshot().view, slots: world.ledger.spec.slots };
  const node = world.node('n1');
  world.patch('n1', grantsIn(view)(node, { ...openUpdate(node), basis: basis('yes') }, REBOOT).patch);
  expect(world.node('n1').cordoned).toBe(true);
  world.label('n1', { gpu: null });
  expect([world.reconcile(), world.node('n1').cordoned]).toEqual([[], false]);
});
