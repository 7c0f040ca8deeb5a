import { startRedis } from '@hostkeel/local-cluster';
import { describeWith, eventually, scratchDirectory } from '@hostkeel/testing';
import { RedisLink, WorkQueue } from './index.js';

describeWith(['redis'], 'a work queue on Redis', () => {
  let server;
  let replicas = [];
  let logged = [];
  let serial = 0;

  beforeAll(async () => {
    server = await startRedis(scratchDirectory('redis'));
  });
  afterEach(async () => {
    for (const { queue, link } of replicas) {
      await queue.close();
      link.close();
    }
    [replicas, logged] = [[], []];
    serial++;
  });
  afterAll(() => server.stop());

  function replica(work, url = server.url) {
    const log = { info: () => undefined, warn: (...entry) => logged.push(entry) };
    const link = new RedisLink(url, `test-${serial}`, log);
    const queue = new WorkQueue(link, { name: 'keys', concurrency: 4, work });
    replicas.push({ link, queue });
    return { link, queue };
  }

  it('collapses adds made during a run into one more run, on any replica', async () => {
    const runs = [];
    let release;
    const held = new Promise((resolve) => (release = resolve));
    const work = async (key) => {
      runs.push(key);
      if (key === 'a:b/c') await held;
    };
    const queues = [replica(work).queue, replica(work).queue];
    const barrier = async (queue, name) => {
      queue.add(name);
      await eventually(() => expect(runs).toContain(name));
    };
    await barrier(queues[0], 'a:b/c');
    for (let index = 0; index < 6; index++) {
      queues[index % 2].add('a:b/c');
      await barrier(queues[index % 2], `barrier-${index}`);
    }
    const count = () => runs.filter((key) => key === 'a:b/c').length;
    expect(count()).toBe(1);
    release();
    await eventually(() => expect(count()).toBe(2));
    await barrier(queues[0], 'last');
    expect(count()).toBe(2);
  });

  it('runs a key again when asked, and a long timer delays neither an event nor a shorter timer', async () => {
    const delays = [3_600_000, 10, 10];
    let runs = 0;
    const { queue, link } = replica(async () => delays[runs++]);
    queue.add('a');
    await eventually(async () => expect(await link.client.zcard(`test-${serial}:keys:delayed`)).toBe(1));
    queue.add('a');
    await eventually(() => expect(runs).toBe(4));
  });

  it('runs a key again elsewhere if the replica that was asked to has closed', async () => {
    let runs = 0;
    const { queue, link } = replica(async () => (runs++, 1000));
    queue.add('a');
    await eventually(async () => expect(await link.client.zcard(`test-${serial}:keys:delayed`)).toBe(1));
    await queue.close();
    const before = runs;
    replica(async () => void runs++);
    await eventually(() => expect(runs).toBeGreaterThan(before));
  });

  it('keeps keys while Redis is away, and announces that others may be lost', async () => {
    const runs = [];
    const { queue, link } = replica(async (key) => void runs.push(key));
    await eventually(() => expect(link.connected).toBe(true));
    await server.stop();
    await eventually(() => expect(link.connected).toBe(false));
    link.onPossibleLoss(() => queue.add('again'));
    queue.add('meanwhile');
    await server.start();
    await eventually(() => expect(runs).toEqual(expect.arrayContaining(['meanwhile', 'again'])));
  });

  it('notices a flush', async () => {
    const runs = [];
    const { queue, link } = replica(async (key) => void runs.push(key));
    await eventually(async () => expect(await link.client.exists(`test-${serial}:present`)).toBe(1));
    link.onPossibleLoss(() => queue.add('again'));
    await link.client.flushall();
    await eventually(() => expect(runs).toContain('again'));
  });

  it('says that a password is wrong without logging it', async () => {
    replica(async () => undefined, Object.assign(new URL(server.url), { password: 'not-this-one' }).href);
    await eventually(() => expect(JSON.stringify(logged)).toContain('WRONGPASS'));
    expect(JSON.stringify(logged)).not.toContain('not-this-one');
  });
});
