import { execFile } from 'node:child_process';
import { existsSync, linkSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { isDeepStrictEqual, promisify } from 'node:util';
import { Adoption } from '@hostkeel/contracts';
import { openHost, recordingSystem } from '@hostkeel/host';
import { emptyHost, Interrupted } from '@hostkeel/host-model';
import { eventually, scratchDirectory } from '@hostkeel/testing';
import { Agent } from './agent.js';
import { Unreachable } from './services.js';

const log = { info: () => undefined, warn: () => undefined, error: () => undefined };
const update = { claim: 'c1', config: 'B', revision: 0, waiting: false };
const RESTART = { type: 'Restart', serviceName: 'app.service' };
const UNIT = '[Service]\nExecStart=/bin/true\n[Install]\nWantedBy=multi-user.target\n';
const stops = [];

afterEach(() => Promise.all(stops.splice(0).map((stop) => stop())));

/** A real host under a scratch root, with a cluster that the test scripts. */
function startAgent({
  root = scratchDirectory('host'),
  system = {},
  settings = {},
  answer = () => undefined,
  actions = [RESTART],
  extras = undefined,
  reachesApiServer = async () => false,
} = {}) {
  const stream = new PassThrough({ objectMode: true });
  const [reports, observations] = [[], []];
  const services = {
    reachesApiServer,
    assignments: () => stream,
    fetchConfig: async (name) => ({
      ...emptyHost(name),
      extras,
      files: [{ path: '/etc/a', keep: false, contents: Buffer.from(name) }],
      units: [{ name: 'app.service', keep: false, enabled: true, contents: UNIT, dropins: [] }],
    }),
    async report(report) {
      if (report.observed) return observations.push(report.observed);
      reports.push(report);
      return answer(report) ?? { grant: report.$case === 'prepared' ? { actions } : undefined };
    },
  };
  const machine = { ...recordingSystem(root), ...system };
  const stopping = new AbortController();
  const all = {
    hostRoot: root,
    guardDeadlineMs: 600_000,
    repairDrift: false,
    driftScanMs: 300_000,
    ...settings,
  };
  const running = new Agent(all, machine, services, log).run(stopping.signal);
  const stop = () => {
    stopping.abort();
    stream.end();
    return running;
  };
  stops.push(stop);
  const read = (path) => (existsSync(join(root, path)) ? readFileSync(join(root, path), 'utf8') : undefined);
  return {
    root,
    host: openHost({ root, system: machine }),
    reports,
    stop,
    assign: (fields) => stream.write({ pool: 'worker', installation: 'here', hold: false, ...fields }),
    // A report may be repeated, which means nothing more than once.
    reported: (...cases) =>
      eventually(() =>
        expect(
          reports
            .filter((each, index) => !isDeepStrictEqual(each, reports[index - 1]))
            .map(({ $case }) => $case),
        ).toEqual(cases),
      ),
    observed: (expected) => eventually(() => expect(observations.at(-1)).toMatchObject(expected)),
    contents: () => read('etc/a'),
    actions: () => read('var/lib/hostkeel/recorded/actions.log')?.trim().split('\n') ?? [],
  };
}

/** An agent whose host has committed config B. */
async function settledAgent(options) {
  const agent = startAgent(options);
  agent.assign({ update });
  await agent.reported('prepared', 'applied', 'committed');
  agent.assign({});
  return agent;
}

const cutOff = ({ $case }) => ($case === 'applied' ? Promise.reject(new Unreachable('no route')) : undefined);

it('introduces an untouched host without writing to it', async () => {
  const agent = startAgent();
  agent.assign({});
  await agent.reported('idle');
  expect(agent.reports[0].idle).toEqual({ config: '', installation: '' });
  expect(existsSync(join(agent.root, 'var'))).toBe(false);
});

it.each([
  ['refuses an update', 0, ['refused']],
  ['leaves alone an update that may have been granted', 1, []],
])('says that the state is of a newer format, and %s', async (_, revision, cases) => {
  const root = scratchDirectory('host');
  mkdirSync(join(root, 'var/lib/hostkeel/transaction'), { recursive: true });
  writeFileSync(join(root, 'var/lib/hostkeel/format'), '2\n');
  const tree = async () => (await promisify(execFile)('find', [root, '-printf', '%p %i %C@\n'])).stdout;
  const before = await tree();
  const agent = startAgent({ root });
  agent.assign({ adoption: Adoption.ADOPTION_DONE, update: { ...update, revision } });
  const message = expect.stringMatching(/format 2, from a newer Hostkeel.*upgrade Hostkeel/);
  await agent.observed({ unmet: [message] });
  await agent.reported(...cases);
  await agent.stop();
  expect(agent.reports.slice(0, 1).map(({ refused }) => refused.reason)).toEqual(cases.map(() => message));
  expect(await tree()).toBe(before);
});

it('changes nothing until the answer to its own report is a grant', async () => {
  const agent = startAgent({ answer: ({ prepared }) => (prepared?.revision === 0 ? {} : undefined) });
  agent.assign({ update });
  await agent.reported('prepared');
  expect(agent.reports[0].prepared.changes[0]).toEqual({
    benign: false,
    declared: [],
    kind: 'file',
    name: '/etc/a',
    change: 'added',
    drift: false,
  });
  expect(agent.contents()).toBeUndefined();
  agent.assign({ update: { ...update, revision: 1 } });
  await agent.reported('prepared', 'prepared', 'applied', 'committed');
  expect(agent.contents()).toBe('B');
});

it('does not refuse a config because a program was told to stop', async () => {
  const { vitals } = recordingSystem(scratchDirectory('host'));
  let asked = 0;
  const stopped = (units) =>
    ++asked === 1 ? Promise.reject(new Interrupted('told to stop')) : vitals(units);
  const agent = startAgent({ system: { vitals: stopped } });
  agent.assign({ update });
  await agent.reported('prepared', 'applied', 'committed');
  expect(asked).toBe(2);
});

it('commits only once policy-service has answered, across a restart of its own', async () => {
  const first = startAgent({ answer: cutOff });
  first.assign({ update });
  await eventually(() => expect(first.reports.filter(({ applied }) => applied).length).toBeGreaterThan(1));
  await first.stop();
  expect(await first.host.state()).toEqual({ open: expect.objectContaining({ id: 'c1' }) });

  const second = startAgent({ root: first.root });
  second.assign({ update: { ...update, revision: 1 } });
  await second.reported('applied', 'committed');
  expect((await second.host.state()).current).toEqual({ config: 'B', installation: 'here' });
});

it('undoes a change that leaves a unit unhealthy, and says why', async () => {
  const agent = startAgent({ system: { health: async () => ['app.service is failed'] } });
  mkdirSync(join(agent.root, 'etc'));
  writeFileSync(join(agent.root, 'etc/a'), 'original');
  agent.assign({ update });
  await agent.reported('prepared', 'rolledBack');
  expect(agent.reports.at(-1).rolledBack).toMatchObject({
    reason: expect.stringContaining('app.service is failed'),
    unconfirmed: false,
  });
  expect(agent.contents()).toBe('original');
});

it('gives back a grant that it cannot use', async () => {
  const agent = startAgent({ actions: [{ type: 'Kexec', serviceName: '' }] });
  agent.assign({ update });
  await eventually(() =>
    expect(agent.reports[1]?.refused).toMatchObject({
      revision: 1,
      reason: expect.stringContaining('Kexec'),
    }),
  );
  expect(agent.contents()).toBeUndefined();
});

describe('without an answer from policy-service', () => {
  const settings = { guardDeadlineMs: 1000 };

  it('undoes the change at the deadline, and later says that only contact was lacking', async () => {
    const agent = startAgent({ settings, answer: cutOff });
    agent.assign({ update });
    await agent.reported('prepared', 'applied', 'rolledBack');
    expect(agent.reports.at(-1).rolledBack).toMatchObject({
      unconfirmed: true,
      reason: expect.stringContaining('no route'),
    });
    expect([agent.contents(), agent.actions()]).toEqual([
      undefined,
      ['restart app.service', 'stop app.service'],
    ]);
  });

  it('waits past the deadline while the API server answers', async () => {
    let probes = 0;
    const agent = startAgent({
      settings,
      reachesApiServer: async () => ++probes > 0,
      answer: (report) => (probes < 2 ? cutOff(report) : undefined),
    });
    agent.assign({ update });
    await agent.reported('prepared', 'applied', 'committed');
    expect(agent.contents()).toBe('B');
  });
});

it('reports a blocked module for as long as it stays loaded', async () => {
  let loaded = ['sctp'];
  const agent = await settledAgent({
    extras: { modules: [{ name: 'sctp', state: 'Blocked' }] },
    system: { loadedModules: async () => loaded },
    settings: { driftScanMs: 100 },
  });
  await agent.observed({ driftCount: 0, unmet: ['module sctp is blocked, but stays loaded'] });
  loaded = [];
  await agent.observed({ unmet: [] });
});

describe('drift', () => {
  const drifted = { driftCount: 1, drift: [{ path: '/etc/a', problem: 'has other contents' }] };

  it('is reported and left as it is, and clears when the file is put back', async () => {
    const agent = await settledAgent();
    writeFileSync(join(agent.root, 'etc/a'), 'edited');
    await agent.observed(drifted);
    expect(agent.contents()).toBe('edited');
    writeFileSync(join(agent.root, 'etc/a'), 'B');
    await agent.observed({ driftCount: 0 });
  });

  it('is found by the scan where no watch sees it', async () => {
    const agent = await settledAgent({ settings: { driftScanMs: 100 } });
    const otherName = join(scratchDirectory(), 'a');
    linkSync(join(agent.root, 'etc/a'), otherName);
    writeFileSync(otherName, 'edited');
    await agent.observed(drifted);
  });

  it('is repaired on request with no reboot, and not again at once', async () => {
    const agent = await settledAgent({ settings: { repairDrift: true } });
    writeFileSync(join(agent.root, 'etc/a'), 'edited');
    await eventually(() => expect(agent.contents()).toBe('B'));
    await agent.observed({ driftCount: 0 });
    writeFileSync(join(agent.root, 'etc/a'), 'edited again');
    await agent.observed(drifted);
    await eventually(() => expect(agent.contents()).toBe('B'));
    expect(agent.actions()).toEqual(['restart app.service']);
  });

  it('is no reason to wait for the cluster when the host has reset /etc', async () => {
    const first = await settledAgent();
    await first.stop();
    renameSync(join(first.root, 'etc'), join(first.root, 'etc.old'));
    mkdirSync(join(first.root, 'etc'));
    const second = startAgent({ root: first.root });
    await eventually(() =>
      expect(second.actions().slice(1)).toEqual(['daemon-reload', 'restart app.service']),
    );
    expect(second.contents()).toBe('B');
  });
});

it('starts no update and repairs nothing while the hold file exists', async () => {
  const agent = await settledAgent({ settings: { repairDrift: true } });
  const hold = join(agent.root, 'run/hostkeel/hold');
  mkdirSync(join(hold, '..'), { recursive: true });
  writeFileSync(hold, '');
  await agent.observed({ held: true });
  agent.assign({ update: { ...update, claim: 'c2', config: 'C' } });
  writeFileSync(join(agent.root, 'etc/a'), 'edited');
  await agent.observed({ held: true, driftCount: 1 });
  expect([agent.contents(), agent.reports.filter(({ prepared }) => prepared).length]).toEqual(['edited', 1]);
  rmSync(hold);
  await eventually(() => expect(agent.contents()).toBe('C'));
});

describe('while it waits for an unhealthy unit', () => {
  /** Fails as soon as the wait is interrupted, and is healthy once the test has mended it. */
  function failingHealth() {
    const state = { waits: 0, ended: 0, mended: false };
    state.health = async (_, { interrupted }) => {
      if (state.mended) return [];
      state.waits++;
      await eventually(() => expect(interrupted()).toBe(true));
      state.ended++;
      return ['app.service is failed'];
    };
    return state;
  }

  async function waitingAgent() {
    const unit = failingHealth();
    const agent = startAgent({ system: { health: unit.health } });
    agent.assign({ update });
    await eventually(() => expect(unit.waits).toBe(1));
    return { agent, unit };
  }

  it('undoes nothing under a hold, even across a restart, and goes on afterwards', async () => {
    const { agent, unit } = await waitingAgent();
    agent.assign({ update, hold: true });
    await eventually(() => expect(unit.ended).toBe(1));
    await agent.stop();
    const second = startAgent({ root: agent.root, system: { health: unit.health } });
    await second.stop();
    expect([unit.waits, agent.contents()]).toEqual([1, 'B']);

    unit.mended = true;
    const third = startAgent({ root: agent.root, system: { health: unit.health } });
    third.assign({ update });
    await third.reported('applied', 'committed');
  });

  it('gives way at once to a person who undoes the change with the guard', async () => {
    const { agent } = await waitingAgent();
    await promisify(execFile)('sh', [join(agent.root, 'var/lib/hostkeel/guard'), 'undo']);
    await agent.reported('prepared', 'rolledBack');
    expect([agent.contents(), agent.reports.at(-1).rolledBack.reason]).toEqual([
      undefined,
      expect.stringContaining('by hand'),
    ]);
  });
});

it('still knows how an update ended after a repair and a restart', async () => {
  const first = await settledAgent({ settings: { repairDrift: true } });
  writeFileSync(join(first.root, 'etc/a'), 'edited');
  await eventually(() => expect(first.contents()).toBe('B'));
  await first.stop();
  const second = startAgent({ root: first.root });
  second.assign({ update });
  await second.reported('committed');
});
