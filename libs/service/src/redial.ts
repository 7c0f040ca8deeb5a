import { type Client, connectivityState } from '@grpc/grpc-js';

const LOOK_MS = 10_000;
const LOOKS = 3;

/**
 * Gives the client to use now. gRPC sets no deadline on a handshake, so a connection that is lost during one can
 * leave a channel connecting for ever. One that stays unconnected is closed, which fails its calls, and replaced.
 */
export function redialling<C extends Client>(dial: () => C, signal?: AbortSignal, lookMs = LOOK_MS): () => C {
  let client = dial();
  let unconnected = 0;
  const timer = setInterval(() => {
    const state = client.getChannel().getConnectivityState(false);
    const sound = state === connectivityState.READY || state === connectivityState.IDLE;
    unconnected = sound ? 0 : unconnected + 1;
    if (unconnected < LOOKS) return;
    client.close();
    [client, unconnected] = [dial(), 0];
  }, lookMs).unref();
  signal?.addEventListener('abort', () => clearInterval(timer));
  return () => client;
}
