import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { messageOf } from '@hostkeel/host-model';
import { refusalOf } from './access.js';

const ADDRESS = '127.0.0.1';

const HEADERS = new Map([
  [
    'content-security-policy',
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self' data:; " +
      "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
  ],
  ['cache-control', 'no-store'],
  ['cross-origin-opener-policy', 'same-origin'],
  ['cross-origin-resource-policy', 'same-origin'],
  ['referrer-policy', 'no-referrer'],
  ['x-content-type-options', 'nosniff'],
]);

/** It is called only once the query is known to hold the right token. */
export type Route = (query: URLSearchParams, response: ServerResponse) => void | Promise<void>;

export interface PageServer {
  /** With the token. */
  url: string;
  close: () => void;
}

export function send(response: ServerResponse, status: number, type: string, body: string): void {
  response.writeHead(status, { 'content-type': `${type}; charset=utf-8` }).end(body);
}

/** Serves `routes`, by path, on loopback. Port 0 is any that is free. */
export async function serve(routes: ReadonlyMap<string, Route>, port: number): Promise<PageServer> {
  const token = randomBytes(24).toString('hex');

  async function answer(
    { method, headers, url = '' }: IncomingMessage,
    response: ServerResponse,
  ): Promise<void> {
    const [, path = '', search] = /^([^?]*)(.*)$/s.exec(url) ?? [];
    const query = new URLSearchParams(search);
    const refusal = refusalOf({ method, host: headers.host, token: query.get('token') ?? '' }, token);
    const route = routes.get(path);
    if (refusal) send(response, refusal.status, 'text/plain', `${refusal.message}\n`);
    else if (route) await route(query, response);
    else send(response, 404, 'text/plain', 'There is no such page.\n');
  }

  const server = createServer((request, response) => {
    answer(request, response.setHeaders(HEADERS)).catch(() => response.destroy());
  });
  try {
    await once(server.listen(port, ADDRESS), 'listening');
  } catch (error) {
    const cause = (error as NodeJS.ErrnoException).code === 'EADDRINUSE' ? 'it is in use' : messageOf(error);
    throw new Error(`cannot listen on port ${port}: ${cause}; give another --port, or none`, {
      cause: error,
    });
  }
  return {
    url: `http://${ADDRESS}:${(server.address() as AddressInfo).port}/?token=${token}`,
    close: () => server.close().closeAllConnections(),
  };
}
