import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { SlotLedgers } from '@hostkeel/api';
import { ignitionOf, isIntact } from '@hostkeel/render';
import { openUpdate, viewNode } from '../../src/index.js';
import { World } from '../world.js';

const FIXTURES = join(__dirname, 'fixtures');

describe.each(readdirSync(FIXTURES))('the cluster objects in %s', (file) => {
  const { source, rendered, ledger, nodes } = JSON.parse(readFileSync(join(FIXTURES, file), 'utf8'));

  it('hold a rendered config that is intact under its name', () => {
    expect(isIntact(rendered)).toBe(true);
    expect(ignitionOf(rendered)).toMatchObject(source.spec.config);
  });

  it('are read with nothing lost', () => {
    expect(SlotLedgers.schema.parse(ledger)).toEqual(ledger);
    for (const { object, view } of nodes) expect(viewNode(object)).toMatchObject(view);
  });

  it('hold a rollout that goes on to its end under the same claims', () => {
    const world = new World({ maxUnavailable: 4 }, []);
    world.retarget('B');
    world.version = 1000;
    world.ledger.spec = ledger.spec;
    for (const { object } of nodes) world.objects.set(object.metadata.name, object);
    const underWay = nodes.map(({ view }) => view).filter(openUpdate);
    expect(underWay.map(({ update }) => update.phase)).toEqual(['Granted', 'Draining', 'Assigned']);
    for (const name of [...underWay.map(({ name }) => name), 'waiting']) {
      world.reconcile();
      if (world.node(name).update.phase !== 'Granted') world.prepare(name);
      world.end(name);
    }
    expect(world.reconcile()).toEqual([]);
    for (const { name, update } of underWay) expect(world.node(name).update.claim).toBe(update.claim);
    for (const { view } of nodes)
      expect(world.node(view.name)).toMatchObject({ current: 'B', cordoned: false });
  });
});
