import { buildStatus, prepared, stepOf } from '@hostkeel/builds';
import { ApiError } from '@hostkeel/kube';
import { buildRow, readBuildLog } from './builds.js';
import { showableLog } from './log-text.js';

const TIME = '2026-01-01T00:00:00.000Z';
const fresh = {
  metadata: { name: 'b1', creationTimestamp: TIME },
  spec: {
    machineOSConfig: { name: 'os' },
    machineConfig: { name: 'rendered' },
    renderedImagePushSpec: 'registry.example/os:1',
  },
};
const after = (build, step) => ({ ...build, status: buildStatus(build, step, new Date(TIME)) });
const ended = (progress, builder = 'Job') => after(after(fresh, prepared(builder)), stepOf(fresh, progress));
const FAILURE = { state: 'failed', message: 'The build step failed', log: 'one\nTOKEN=abc\n' };
const KEPT = { title: 'The end of the log', text: 'one\nTOKEN=(hidden)' };

it('makes a row of a build in each state', () => {
  expect(buildRow(fresh)).toEqual({
    name: 'b1',
    osConfig: 'os',
    config: 'rendered',
    state: 'Waiting',
    message: '',
    created: TIME,
  });
  expect(buildRow(ended(FAILURE))).toMatchObject({ state: 'Failed', message: FAILURE.message, ended: TIME });
  const digest = `sha256:${'a'.repeat(64)}`;
  expect(buildRow(ended({ state: 'succeeded', digest })).image).toBe(`registry.example/os@${digest}`);
});

describe("a build's log", () => {
  const pod = {
    metadata: { name: 'p' },
    spec: {},
    status: {
      initContainerStatuses: [{ name: 'build', state: { terminated: {} } }],
      containerStatuses: [{ name: 'push', state: { waiting: {} } }],
    },
  };
  const answer = (value) => async () => {
    if (typeof value === 'number') throw new ApiError(value, { message: 'no kubelet' });
    return value;
  };
  const read = (build, pods?, log?) =>
    readBuildLog({ get: answer(build), list: answer(pods), podLog: answer(log) } as never, 'b1');

  it('has the containers that started', async () => {
    expect(await read(ended(FAILURE), [pod], 'a\tb\x1b[0m\n')).toEqual({
      sections: [{ title: 'build', text: 'a\tb\\u001b[0m' }],
    });
  });

  it.each([
    ['is gone', 'Job', [], ''],
    ['may not list', 'Job', 403, ''],
    ['may not read', 'Job', [pod], 403],
    ['no kubelet', 'Job', [pod], 500],
    ['runs no pod', 'Buildah', 500, 500],
  ])('is what the status keeps, with the note "%s"', async (note, builder, pods, log) => {
    expect(await read(ended(FAILURE, builder), pods, log)).toEqual({
      sections: [KEPT],
      note: expect.stringContaining(note),
    });
  });

  it('says where it was cut, and keeps the end', async () => {
    expect((await read(ended(FAILURE), [pod], 'x\n'.repeat(2000))).note).toContain('last 2000 lines');
    const { sections, note } = await read(ended(FAILURE), [pod], 'x'.repeat(1024 * 1024));
    expect([sections[0].text.length, sections[1]]).toEqual([2003, KEPT]);
    expect(note).toContain('1 MiB');
  });

  it('needs the build', async () => {
    expect(await read(undefined)).toBeUndefined();
    await expect(read(403)).rejects.toMatchObject({ code: 403 });
  });
});

it.each([
  'RUN usermod -p $6$salt$hunter2hunter2hunter2 core',
  'fetching https://me:hunter2@example.com/a',
  '> Authorization: Basic hunter2',
  '{"auths":{"a":{"auth":"hunter2"}}}',
  String.raw`RUN echo "{\"auth\": \"hunter2\"}"`,
  'ENV DB_PASSWORD="my hunter2"',
  'AWS_SECRET_ACCESS_KEY=hunter2',
  'password: hunter2',
  'buildah login --password hunter2 registry',
  'curl -u me:hunter2 example.com',
  '-----BEGIN EC PRIVATE KEY-----\nhunter2\n-----END EC PRIVATE KEY-----',
  'hunter2\n-----END EC PRIVATE KEY-----',
])('hides the credential in %j', (text) => {
  const shown = showableLog(`${text}\nnext`);
  expect(shown).not.toContain('hunter2');
  expect(shown).toMatch(/\)[^\n]*\nnext$/);
});

it('leaves ordinary output as it is', () => {
  const text = 'STEP 1/2: FROM quay.io/os@sha256:abc\nsecret login is missing\ncp /etc/passwd /tmp\n<b>x</b>';
  expect(showableLog(text)).toBe(text);
});
