import { isDeepStrictEqual } from 'node:util';
import { encodeChange, type Preview } from '@hostkeel/contracts';
import { type Host, type HostState, withoutGuesses } from '@hostkeel/host';
import { messageOf, wasInterrupted } from '@hostkeel/host-model';
import type { Logger } from '@hostkeel/service';
import type { AssignmentFeed } from './assignment-feed.js';
import type { Bell } from './bell.js';
import { type PreviewAnswer, type Services, Unreachable } from './services.js';

/** A question that still stands after this long has lost its answer, as with a replica that died. */
const AGAIN_MS = 15_000;
const RETRY_MS = 2000;

/** Answers NodePlans. It runs beside the work loop, takes no lock and cannot apply, so no update waits for it. */
export class Previewer {
  constructor(
    private readonly settings: { hostRoot: string; guardDeadlineMs: number },
    private readonly host: Pick<Host, 'state' | 'prepare'>,
    private readonly feed: Pick<AssignmentFeed, 'latest' | 'preview'>,
    private readonly services: Pick<Services, 'fetchConfig' | 'answerPreview'>,
    private readonly log: Logger,
  ) {}

  async run(news: Bell, signal: AbortSignal): Promise<void> {
    let last: { uid: string; answer: PreviewAnswer } | undefined;
    while (!signal.aborted) {
      const { preview } = this.feed;
      let restMs = preview && AGAIN_MS;
      try {
        if (preview) {
          if (last?.uid !== preview.uid) last = { uid: preview.uid, answer: await this.#answer(preview) };
          await this.services.answerPreview(preview, last.answer);
        }
      } catch (error) {
        this.log.warn({ nodePlan: preview?.name, cause: messageOf(error) }, 'cannot answer; will retry');
        restMs = RETRY_MS;
      }
      await news.until(() => this.feed.preview?.uid !== preview?.uid, restMs, signal);
    }
  }

  async #answer({ name }: Preview): Promise<PreviewAnswer> {
    const before = await this.host.state();
    const excuse = this.#excuse(before);
    if (excuse) return { $case: 'excuse', excuse };
    this.log.info({ nodePlan: name }, 'comparing the host with a proposed config');
    const answer = await this.#compare(name).catch((error: unknown): PreviewAnswer => {
      if (error instanceof Unreachable || wasInterrupted(error)) throw error;
      return { $case: 'refusal', refusal: messageOf(error) };
    });
    // A change that began meanwhile may have been seen half done.
    const after = await this.host.state();
    const spoilt = this.#excuse(after) ?? (isDeepStrictEqual(before, after) ? undefined : 'Busy');
    return spoilt ? { $case: 'excuse', excuse: spoilt } : answer;
  }

  #excuse({ held, open }: HostState): string | undefined {
    if (held === true || this.feed.latest?.hold === true) return 'Held';
    return (open ?? this.feed.latest?.update) ? 'Busy' : undefined;
  }

  async #compare(nodePlan: string): Promise<PreviewAnswer> {
    const desired = await this.services.fetchConfig('', nodePlan);
    const deadlineMs = this.feed.latest?.guardDeadlineMs ?? this.settings.guardDeadlineMs;
    const { safe, assumed: guessed } = withoutGuesses(this.settings.hostRoot, desired);
    const { changes, host, warnings } = await this.host.prepare(safe, { image: 'compare', deadlineMs });
    const assumed = guessed.map(({ name }) => name);
    const told = changes.filter(({ kind, name }) => kind !== 'file' || !assumed.includes(name));
    return {
      $case: 'compared',
      compared: { changes: [...told, ...guessed].map(encodeChange), host, assumed, warnings: [...warnings] },
    };
  }
}
