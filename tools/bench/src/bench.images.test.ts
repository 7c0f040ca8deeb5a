import { describeWith, scratchDirectory } from '@hostkeel/testing';
import { connectionFloor } from './fleet/connection-floor.js';
import { floorOf } from './fleet/floor.js';
import { Testbed } from './fleet/testbed.js';
import { timeRollout } from './fleet/timed.js';

describeWith(['kubernetes', 'redis'], "the benchmarks' testbed", () => {
  const context = { dir: scratchDirectory(), signal: new AbortController().signal, note: () => undefined };

  it('rolls out to simulated agents, counts the writes and repeats them', () =>
    Testbed.run(context, { nodes: 0 }, async (bed) => {
      await bed.addNodes(30, '50%');
      await bed.churn();
      const [, writes] = await timeRollout(bed, context);
      // A write that loses a race is counted, and made again.
      expect(writes.get('nodes')).toBeGreaterThanOrEqual(3 * 30);
      expect(writes.get('machineconfignodes/status')).toBeGreaterThanOrEqual(30);
      await bed.stopHostkeel();
      expect(await floorOf(bed.kube, writes, 15)).toBeGreaterThan(0);
    }));

  it('weighs a bare server', async () => expect(await connectionFloor(context.dir, 10)).toBeGreaterThan(10));
});
