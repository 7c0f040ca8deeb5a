import { PolicyServiceClient } from '@hostkeel/contracts';
import { createTlsFiles, LOOPBACK, Supervisor } from '@hostkeel/local-cluster';
import { eventually, scratchDirectory } from '@hostkeel/testing';
import { dialWith } from './index.js';

afterEach(() => jest.restoreAllMocks());

it.each([
  [0, [200, 256, 328]],
  [0.999_999, [200, 384, 737]],
])('has a channel that backs off with jitter, when chance gives %d', async (chance, expected) => {
  const supervisor = new Supervisor(scratchDirectory());
  const { caFile } = await createTlsFiles(supervisor.layout, 'services');
  // The port is reserved, and nothing listens on it.
  const address = `${LOOPBACK}:${await supervisor.port()}`;
  const tokenFile = supervisor.layout.secret('token', 'token');
  jest.spyOn(Math, 'random').mockReturnValue(chance);
  const timers = jest.spyOn(globalThis, 'setTimeout');
  const client = new PolicyServiceClient(
    address,
    ...dialWith({ caFile, tokenFile, tlsServerName: 'localhost' }),
  );
  try {
    client.getChannel().getConnectivityState(true);
    const waits = () => timers.mock.calls.map(([, ms]) => Math.round(ms));
    await eventually(() => expect(waits()).toEqual(expect.arrayContaining(expected)));
  } finally {
    client.close();
    await supervisor.stop();
  }
});
