import { setTimeout as delay } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { Assignment, Preview } from '@hostkeel/contracts';
import { backoffMs, messageOf } from '@hostkeel/host-model';
import type { Logger } from '@hostkeel/service';
import type { Bell } from './bell.js';
import type { Services } from './services.js';

const MAX_RECONNECT_MS = 10_000;
/** A replica that goes ends the streams of all its agents at once. They come back over this long. */
const SPREAD_MS = 2000;

/** The node's latest assignment, from a stream that is opened again whenever it ends. */
export class AssignmentFeed {
  latest: Assignment | undefined;
  /** Kept apart, so that a question alone is no news to the work loop. */
  preview: Preview | undefined;
  connected = false;

  constructor(
    private readonly services: Pick<Services, 'assignments'>,
    private readonly news: Bell,
    private readonly log: Logger,
  ) {}

  async run(signal: AbortSignal): Promise<void> {
    const stopped = (): boolean => signal.aborted;
    for (let failures = 0; !stopped(); failures++) {
      let spreadMs = 0;
      try {
        for await (const { preview, ...assignment } of this.services.assignments()) {
          if (!this.connected) this.log.info({ pool: assignment.pool }, 'connected to policy-service');
          this.connected = true;
          failures = 0;
          spreadMs = SPREAD_MS;
          const asksAnew = preview?.uid !== this.preview?.uid;
          if (!asksAnew || !isDeepStrictEqual(assignment, this.latest)) this.latest = assignment;
          this.preview = preview;
          this.news.ring();
        }
      } catch (error) {
        this.connected = false;
        if (!stopped()) this.log.warn({ cause: messageOf(error) }, 'cannot reach policy-service; retrying');
      }
      const waitMs = backoffMs(failures, MAX_RECONNECT_MS, Math.random()) + spreadMs * Math.random();
      await delay(waitMs, undefined, { signal }).catch(() => undefined);
    }
  }
}
