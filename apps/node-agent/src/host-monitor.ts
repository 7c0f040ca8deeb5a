import { isDeepStrictEqual } from 'node:util';
import {
  type Host,
  type HostOptions,
  type HostState,
  type Interests,
  Refusal,
  surveyHost,
  surveyKernel,
  watchHost,
  type Watching,
} from '@hostkeel/host';
import { type Drift, messageOf } from '@hostkeel/host-model';
import type { Logger } from '@hostkeel/service';
import { Bell } from './bell.js';

/** Lets an editor finish its writes and renames. */
const SETTLE_MS = 100;
/** No watch tells of a module that has been unloaded at last. */
const UNMET_SCAN_MS = 30_000;

export interface Observation {
  /** Changes when "hostkeel apply" or "reset" has been at work. */
  current: HostState['current'];
  drift: Drift[];
  /** What no repair would mend, such as a blocked module that stays loaded. */
  unmet: string[];
  etcWasReset: boolean;
  /** Someone on the host has created the hold file. */
  held: boolean;
}

/** Watches the host for drift and for the hold file, and scans it now and then for what a watch misses. */
export class HostMonitor {
  /** Replaced only when it differs. */
  latest: Observation | undefined;
  /** When the present drift was first seen. */
  driftedAt: Date | undefined;
  readonly #events = new Bell();
  #changed = false;
  #interests: Interests = { paths: [], directories: [] };
  #watching: Watching | undefined;

  constructor(
    private readonly options: HostOptions & { scanMs: number },
    private readonly host: Host,
    private readonly news: Bell,
    private readonly log: Logger,
  ) {}

  async run(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      const started = performance.now();
      await this.refresh().catch((error: unknown) =>
        this.log.warn({ cause: messageOf(error) }, 'cannot check for drift'),
      );
      // A file that changes without end may not take more than a fifth of a core.
      const restMs = Math.max(SETTLE_MS, 4 * (performance.now() - started));
      const scanMs = Math.min(this.options.scanMs, this.latest?.unmet.length ? UNMET_SCAN_MS : Infinity);
      await this.#events.until(() => this.#changed, scanMs, signal);
      await this.#events.until(() => false, restMs, signal);
    }
    this.#watching?.close();
  }

  /** Looks at the host now. */
  async refresh(): Promise<Observation> {
    // The watches come first, so that a change is either seen by the scan or reported after it.
    this.#watch();
    let state: HostState;
    try {
      state = await this.host.state();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      // The state is a newer release's. Nothing else can be known, and the node's status must say why.
      const held = this.latest?.held ?? false;
      return this.#publish({
        current: undefined,
        drift: [],
        unmet: [error.message],
        etcWasReset: false,
        held,
      });
    }
    const { current, held = false } = state;
    const kernel = await surveyKernel(this.options);
    const { drift: files, etcWasReset, interests } = surveyHost(this.options);
    const drift = files && kernel ? [...files, ...kernel.drift] : (this.latest?.drift ?? []);
    const unmet = kernel?.unmet ?? this.latest?.unmet ?? [];
    if (!isDeepStrictEqual(interests, this.#interests)) this.#noteChange();
    this.#interests = interests;
    return this.#publish({ current, drift, unmet, etcWasReset, held });
  }

  #publish(observation: Observation): Observation {
    const { drift } = observation;
    if (this.latest && isDeepStrictEqual(observation, this.latest)) return this.latest;
    if (drift.length > 0)
      this.log.warn({ count: drift.length, drift: drift.slice(0, 10) }, 'the host has drifted');
    this.driftedAt = drift.length > 0 ? (this.driftedAt ?? new Date()) : undefined;
    this.latest = observation;
    this.news.ring();
    return observation;
  }

  #watch(): void {
    const earlier = this.#watching;
    this.#changed = false;
    this.#watching = watchHost(this.options.root, this.#interests, this.#noteChange);
    earlier?.close();
    const { failure } = this.#watching;
    if (failure && !earlier?.failure) {
      this.log.warn(
        { cause: messageOf(failure) },
        'cannot watch every path; drift there shows only at the next scan',
      );
    }
  }

  #noteChange = (): void => {
    this.#changed = true;
    this.#events.ring();
  };
}
