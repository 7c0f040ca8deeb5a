import type { Assignment } from '@hostkeel/contracts';
import {
  type Host,
  type HostState,
  openHost,
  originOf,
  type Progress,
  Refusal,
  type System,
} from '@hostkeel/host';
import { backoffMs, messageOf } from '@hostkeel/host-model';
import type { BackEnd } from '@hostkeel/plugin-api';
import type { Logger } from '@hostkeel/service';
import { AssignmentFeed } from './assignment-feed.js';
import { Bell } from './bell.js';
import { HostMonitor } from './host-monitor.js';
import { nextStep } from './next-step.js';
import { Previewer } from './previewer.js';
import { reportObservations } from './report-observations.js';
import { SentinelWatch } from './sentinel-watch.js';
import { type Services, Unreachable } from './services.js';
import type { AgentSettings } from './settings.js';
import { Updater } from './updater.js';
import { Upkeep } from './upkeep.js';

const MAX_CONTACT_RETRY_MS = 5000;
const MAX_RETRY_MS = 60_000;
const OPEN_POLL_MS = 1000;

type Settings = Pick<AgentSettings, 'hostRoot' | 'guardDeadlineMs' | 'repairDrift' | 'driftScanMs'>;

/** Keeps one host on its assigned config, a step at a time. */
export class Agent {
  readonly feed: AssignmentFeed;
  readonly #news = new Bell();
  readonly #host: Host;
  readonly monitor: HostMonitor;
  readonly #sentinel: SentinelWatch;
  private readonly services: Services;
  readonly #updater: Updater;
  readonly #upkeep: Upkeep;
  readonly #previewer: Previewer;

  constructor(
    settings: Settings,
    system: System,
    cluster: Services,
    private readonly log: Logger,
    backEnds: readonly BackEnd[] = [],
  ) {
    const options = { root: settings.hostRoot, system };
    this.#host = openHost({ ...options, backEnds });
    this.feed = new AssignmentFeed(cluster, this.#news, log);
    this.#sentinel = new SentinelWatch(settings.hostRoot, this.feed, this.#news, log);
    // Every report carries a fresh look, so that nothing is decided on what was seen before a reboot.
    const services: Services = {
      ...cluster,
      report: (report) => cluster.report(report, this.#sentinel.look()),
    };
    this.services = services;
    this.monitor = new HostMonitor(
      { ...options, backEnds, scanMs: settings.driftScanMs },
      this.#host,
      this.#news,
      log,
    );
    this.#updater = new Updater(settings, this.#host, services, log);
    this.#previewer = new Previewer(settings, this.#host, this.feed, services, log);
    this.#upkeep = new Upkeep(
      { ...options, repairDrift: settings.repairDrift },
      this.#host,
      this.monitor,
      log,
    );
  }

  async run(signal: AbortSignal): Promise<void> {
    const { feed, services } = this;
    await Promise.all([
      feed.run(signal),
      this.monitor.run(signal),
      this.#previewer.run(this.#news, signal),
      this.#sentinel.run(signal),
      reportObservations(
        { monitor: this.monitor, sentinel: this.#sentinel, feed, services, news: this.#news },
        signal,
      ),
      this.#relayHolds(signal),
      this.#work(signal),
    ]);
  }

  /** The work loop may be waiting on the node's health for minutes, which is just when someone would hold it. */
  async #relayHolds(signal: AbortSignal): Promise<void> {
    let relayed = false;
    while (!signal.aborted) {
      await this.#news.until(() => (this.feed.latest?.hold ?? false) !== relayed, undefined, signal);
      relayed = this.feed.latest?.hold ?? false;
      try {
        const { open } = await this.#host.state();
        if (open && this.feed.latest) await this.#host.hold(open.id, relayed);
      } catch (error) {
        this.log.warn({ cause: messageOf(error) }, 'cannot note the hold');
      }
    }
  }

  async #work(signal: AbortSignal): Promise<void> {
    const stopped = (): boolean => signal.aborted;
    let failures = 0;
    while (!stopped()) {
      const [assignment, observation] = [this.feed.latest, this.monitor.latest];
      try {
        const againMs = await this.#step(assignment);
        failures = 0;
        await this.#news.until(
          () => this.feed.latest !== assignment || this.monitor.latest !== observation,
          againMs,
          signal,
        );
      } catch (error) {
        if (!stopped()) this.log.warn({ cause: messageOf(error) }, 'will retry');
        const limitMs = error instanceof Unreachable ? MAX_CONTACT_RETRY_MS : MAX_RETRY_MS;
        // A failed attempt changes the assignment itself, so only another claim cuts the wait short.
        const anotherClaim = (): boolean => this.feed.latest?.update?.claim !== assignment?.update?.claim;
        await this.#news.until(anotherClaim, backoffMs(failures++, limitMs, Math.random()), signal);
      }
    }
  }

  /** Resolves with when to take the next step, if that is before there is news. */
  async #step(assignment: Assignment | undefined): Promise<number | undefined> {
    const state = await this.#stateOrRefuse(assignment);
    const held = state.held === true || assignment?.hold === true;
    // A half-done change is settled first, whether or not the cluster can be reached.
    if (state.open) {
      if (originOf(state.open.id) === 'cli') return OPEN_POLL_MS;
      if (assignment) await this.#host.hold(state.open.id, assignment.hold);
      // Until the first assignment arrives, the journal alone knows of a hold by annotation.
      if (!held && (assignment ?? !state.open.held)) return this.#follow(await this.#host.resume());
      // Reading the clock notes the hold, which matters where no guard does.
      await this.#host.timeLeft(state.open.id);
      return OPEN_POLL_MS;
    }

    const upkeepMs = held ? undefined : await this.#upkeep.run(state, assignment);
    if (!assignment) return upkeepMs;
    const step = nextStep(assignment, { ...state, held });
    if (step.do === 'report') await this.services.report(step.report);
    const started = step.do === 'update' ? await this.#updater.start(step.update, assignment) : undefined;
    return started ? this.#follow(started) : upkeepMs;
  }

  async #stateOrRefuse(assignment: Assignment | undefined): Promise<HostState> {
    try {
      return await this.#host.state();
    } catch (error) {
      // A refusal takes a grant back. Past revision 0, the newer release that wrote this state may have used one.
      if (error instanceof Refusal && assignment?.update?.revision === 0) {
        const refused = { claim: assignment.update.claim, revision: 0, reason: error.message };
        await this.services.report({ $case: 'refused', refused });
      }
      throw error;
    }
  }

  async #follow(progress: Progress | undefined): Promise<number> {
    if (progress?.stage === 'rebooting' || progress?.stage === 'held') return OPEN_POLL_MS;
    if (progress?.stage === 'applied') {
      const { open, held } = await this.#host.state();
      const onHold = held === true || open?.held === true || this.feed.latest?.hold === true;
      return open && !onHold
        ? this.#follow(await this.#updater.confirm(open.id, this.feed.latest?.guardDeadlineMs))
        : 0;
    }
    if (progress) {
      const { config, result, reason } = progress.outcome;
      this.log[result === 'committed' ? 'info' : 'error']({ config, reason }, result);
    }
    return 0;
  }
}
