import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { LOOPBACK } from '@hostkeel/local-cluster';

/** Plays a Service: each connection goes to the next replica that accepts it. */
export class TcpProxy {
  /** While it is set, new connections are dropped. */
  refusing = false;
  readonly #clients = new Set<Socket>();
  readonly #server = createServer({ noDelay: true }, (client) => void this.#relay(client));
  #turn = 0;

  /** `ports` are the replicas', on loopback. */
  constructor(private readonly ports: readonly number[]) {}

  async listen(): Promise<string> {
    await once(this.#server.listen(0, LOOPBACK), 'listening');
    return `${LOOPBACK}:${(this.#server.address() as AddressInfo).port}`;
  }

  /** Resets every connection, and returns how many there were. */
  cut(): number {
    const clients = [...this.#clients];
    this.#clients.clear();
    for (const client of clients) client.resetAndDestroy();
    return clients.length;
  }

  close(): void {
    this.#server.close();
    this.cut();
  }

  async #relay(client: Socket): Promise<void> {
    this.#clients.add(client);
    client.on('error', () => undefined).on('close', () => this.#clients.delete(client));
    const replica = this.refusing ? undefined : await this.#dial();
    if (!replica || client.destroyed) {
      client.destroy();
      replica?.destroy();
      return;
    }
    client.on('close', () => replica.destroy());
    replica.on('close', () => client.destroy());
    client.pipe(replica).pipe(client);
  }

  async #dial(): Promise<Socket | undefined> {
    const first = this.#turn++ % this.ports.length;
    for (const port of [...this.ports.slice(first), ...this.ports.slice(0, first)]) {
      const socket = connect({ host: LOOPBACK, port, noDelay: true }).on('error', () => undefined);
      if (await once(socket, 'connect').catch(() => false)) return socket;
    }
    return undefined;
  }
}
