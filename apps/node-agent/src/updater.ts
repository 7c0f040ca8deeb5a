import { type Assignment, decodeAction, encodeChange } from '@hostkeel/contracts';
import { type Host, originOf, type Progress } from '@hostkeel/host';
import { messageOf, wasInterrupted } from '@hostkeel/host-model';
import type { Logger } from '@hostkeel/service';
import type { AssignedUpdate } from './next-step.js';
import { type Services, Unreachable } from './services.js';

const EXTEND_WITHIN_MS = 60_000;

/** Carries one update through its two talks with policy-service: before it is applied, and before it is final. */
export class Updater {
  constructor(
    private readonly settings: { guardDeadlineMs: number },
    private readonly host: Host,
    private readonly services: Services,
    private readonly log: Logger,
  ) {}

  /** Prepares, and applies if the answer is a grant. */
  async start(
    { claim, config, revision }: AssignedUpdate,
    { installation, guardDeadlineMs: deadlineMs = this.settings.guardDeadlineMs }: Assignment,
  ): Promise<Progress | undefined> {
    let seen = revision;
    try {
      const desired = await this.services.fetchConfig(config);
      const prepared = await this.host.prepare(desired, { deadlineMs });
      for (const warning of prepared.warnings) this.log.warn({ config }, warning);
      const changes = prepared.changes.map(encodeChange);
      const { grant } = await this.services.report({
        $case: 'prepared',
        prepared: { claim, revision, changes, host: prepared.host, basis: desired.basis },
      });
      if (!grant || (await this.host.state()).held) return undefined;
      seen = revision + 1;
      const actions = grant.actions.map(decodeAction);
      this.log.info({ config, changes: changes.length, actions }, 'applying');
      return await this.host.apply(prepared, {
        id: claim,
        installation,
        actions,
        rebootRequested: grant.rebootRequested,
        deadlineMs,
      });
    } catch (error) {
      if (error instanceof Unreachable || wasInterrupted(error)) throw error;
      // A refusal takes the grant back, so it is sent only while the host is known to be untouched.
      if (!(await this.host.state()).open) {
        await this.services.report({
          $case: 'refused',
          refused: { claim, revision: seen, reason: messageOf(error) },
        });
      }
      throw error;
    }
  }

  /** Commits once policy-service has answered, and undoes the change if it has not by the deadline. */
  async confirm(id: string, deadlineMs = this.settings.guardDeadlineMs): Promise<Progress> {
    try {
      if (originOf(id) === 'rollout')
        await this.services.report({ $case: 'applied', applied: { claim: id } });
    } catch (error) {
      if (!(error instanceof Unreachable) || (await this.#mayWait(id, deadlineMs))) throw error;
      const reason = `the node could not reach Hostkeel after the change (${error.message})`;
      return this.host.rollBack(reason, id, { unconfirmed: true });
    }
    return this.host.commit(id);
  }

  /** A node that reaches the API server is not cut off. It is Hostkeel that is away, so the change gets longer. */
  async #mayWait(id: string, deadlineMs: number): Promise<boolean> {
    const runningOut = (await this.host.timeLeft(id)) < Math.min(deadlineMs / 2, EXTEND_WITHIN_MS);
    if (runningOut && (await this.services.reachesApiServer()) && (await this.host.extend(id))) {
      this.log.info('the API server answers, so the deadline is extended');
    }
    return (await this.host.timeLeft(id)) > 0;
  }
}
