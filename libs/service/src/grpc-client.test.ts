import { once } from 'node:events';
import { createServer } from 'node:net';
import { status } from '@grpc/grpc-js';
import { PolicyServiceClient } from '@hostkeel/contracts';
import { createTlsFiles, LOOPBACK, Supervisor } from '@hostkeel/local-cluster';
import { eventually, scratchDirectory } from '@hostkeel/testing';
import { dialWith, redialling } from './index.js';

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

it('fails the calls of a channel whose handshake hangs, and dials again', async () => {
  const { layout } = new Supervisor(scratchDirectory());
  const { caFile } = await createTlsFiles(layout, 'services');
  const settings = { caFile, tokenFile: layout.secret('token', 'token'), tlsServerName: 'localhost' };
  const sockets = [];
  const silent = createServer((socket) => sockets.push(socket.on('error', () => undefined)));
  await once(silent.listen(0, LOOPBACK), 'listening');
  const stop = new AbortController();
  const dial = () => new PolicyServiceClient(`${LOOPBACK}:${silent.address().port}`, ...dialWith(settings));
  const client = redialling(dial, stop.signal, 100);
  try {
    while (sockets.length < 2) {
      const [error] = await once(client().watchAssignment({ node: 'a', previews: false }).resume(), 'error');
      expect(error.code).toBe(status.UNAVAILABLE);
    }
  } finally {
    stop.abort();
    client().close();
    for (const socket of sockets) socket.destroy();
    silent.close();
  }
});
