import { MachineConfigs, type Resource } from '@hostkeel/api';
import { FILES, readHostFile } from './hosts.js';
import { machineConfig } from './objects.js';
import { Random } from './random.js';
import type { Stage } from './stage.js';
import { describeNode, isDisrupted } from './watcher.js';

const LONGEST_HEAD_START_MS = 6000;

/** Keeps changing the nodes' config, and knows what their files should hold. */
export class Changes {
  readonly counts = { rebooting: 0, noDrain: 0, superseded: 0 };
  readonly #wanted = new Map<string, string>();
  #made = 0;

  constructor(private readonly stage: Stage) {}

  /** The files on the hosts that are not as the latest change has them. */
  lagging(): string[] {
    const { live, cluster } = this.stage;
    return [...live.keys()].flatMap((node) =>
      [...this.#wanted].flatMap(([path, text]) => {
        const found = readHostFile(cluster.hostRoot(node), path);
        return found === text ? [] : [`${path} on ${node} has ${found ?? 'nothing'}, and not ${text}`];
      }),
    );
  }

  /** Each change follows when the last has reached every host or, half of the time, after only a head start. */
  async keepMaking(going: () => boolean): Promise<void> {
    const { trial } = this.stage;
    const random = new Random(trial.seed, 'changes');
    while (going()) {
      for (const kind of random.shuffled(['rebooting', 'rebooting', 'noDrain', 'noDrain'] as const)) {
        if (!going()) return;
        if (this.lagging().length > 0) this.counts.superseded++;
        await this.#make(kind);
        if (random.below(2) === 0) await trial.pause(random.below(LONGEST_HEAD_START_MS));
        else while (going() && this.lagging().length > 0) await this.#progress();
      }
    }
  }

  async #make(kind: keyof typeof FILES): Promise<void> {
    const { trial, kube } = this.stage;
    this.#wanted.set(FILES[kind], `change-${++this.#made}`);
    this.counts[kind]++;
    trial.note(`change ${this.#made}: ${kind}`);
    await trial.persist('a change to be stored', () =>
      kube.apply(MachineConfigs as Resource, machineConfig(this.#wanted), 'chaos'),
    );
  }

  async #progress(): Promise<void> {
    const { trial, watcher } = this.stage;
    const { updates } = watcher.counts;
    await trial.persist('any node to finish an update', () => {
      if (watcher.counts.updates > updates || this.lagging().length === 0) return;
      const updating = [...watcher.nodes.values()].filter(isDisrupted).map(describeNode);
      throw new Error([...updating, ...this.lagging()].join('; '));
    });
  }
}
