import type { ServerResponse } from 'node:http';
import { changeBetween, type Fleet, NO_FLEET } from '@hostkeel/overview';
import { toSafeJson } from './safe-json.js';
import type { Route } from './server.js';
import type { Watches } from './watches.js';

const PAUSE_MS = 250;
/** Some words depend on the time, such as those for an agent that has not answered. */
const REFRESH_MS = 10_000;
/** A reader that is further behind is dropped, and starts afresh. */
const MOST_UNSENT_BYTES = 32 * 2 ** 20;

/** Server-sent events: the whole fleet, and then what changes in it. */
export function feedRoute(watches: Pick<Watches, 'version' | 'fleet'>, signal: AbortSignal): Route {
  const readers = new Set<ServerResponse>();
  let sent = { fleet: NO_FLEET, version: '', at: 0 };

  function tell(audience: Iterable<ServerResponse>, before: Fleet): void {
    const change = changeBetween(before, sent.fleet);
    if (!change && before !== NO_FLEET) return;
    const event = `data: ${toSafeJson(change ?? {})}\n\n`;
    for (const reader of audience) {
      if (reader.writableLength > MOST_UNSENT_BYTES) reader.destroy();
      else reader.write(event);
    }
  }

  function publish(): void {
    const [version, at, before] = [watches.version(), performance.now(), sent];
    if (version === before.version && at - before.at < REFRESH_MS) return;
    sent = { fleet: watches.fleet(new Date()), version, at };
    if (readers.size > 0) tell(readers, before.fleet);
  }

  const timer = setInterval(() => readers.size > 0 && publish(), PAUSE_MS);
  signal.addEventListener('abort', () => clearInterval(timer));

  return (_, response) => {
    publish();
    response.writeHead(200, { 'content-type': 'text/event-stream' }).write('retry: 1000\n\n');
    tell([response], NO_FLEET);
    readers.add(response.once('close', () => readers.delete(response)));
  };
}
