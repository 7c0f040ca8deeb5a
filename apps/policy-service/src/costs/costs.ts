import { createHash } from 'node:crypto';
import {
  MACHINE_CONFIGURATION_NAME,
  type MachineConfiguration,
  MachineConfigs,
  MachineConfigurations,
} from '@hostkeel/api';
import { decodeChange, type ReportRequest } from '@hostkeel/contracts';
import { type CentralService, type Controller, on, whole } from '@hostkeel/controller';
import { decideDisruption, type Disruption } from '@hostkeel/disruption';
import { groupBy } from '@hostkeel/ignition';
import type { Cached } from '@hostkeel/kube';
import type { When } from '@hostkeel/render';
import { unknownReport } from '../caller.js';
import { configurationController } from './configuration-controller.js';
import { DiffCache, type Foreseen } from './diff-cache.js';

export type PreparedReport = Extract<ReportRequest['report'], { $case: 'prepared' }>['prepared'];

type Rules = MachineConfiguration['spec']['nodeDisruptionPolicy'];

/** The cost of a node's real changes. */
export function costOf(
  { changes, host }: PreparedReport,
  policy: Rules,
  presets?: readonly string[],
): Disruption {
  const known = changes.map((change) => decodeChange(change) ?? unknownReport());
  return decideDisruption(known, { policy, presets, host });
}

/** What changes cost under the cluster's disruption policy. */
export class Costs {
  readonly controllers: Controller[];
  readonly #configurations: Cached<MachineConfiguration>;
  readonly #diffs: DiffCache;
  /** The last verdict on each cached diff, and the policy and presets that it was reached under. */
  readonly #verdicts = new WeakMap<readonly Foreseen[], { basis: string; drains: When[] }>();

  constructor(readonly service: CentralService) {
    this.#configurations = service.watch(MachineConfigurations, whole);
    this.#diffs = new DiffCache((name) => service.kube.get(MachineConfigs, name));
    this.controllers = [configurationController(service.kube, this.#configurations)];
  }

  /** The cluster's own rules, as this replica last saw them. */
  get rules(): Rules {
    return this.#configurations.get(MACHINE_CONFIGURATION_NAME)?.spec.nodeDisruptionPolicy;
  }

  /** Changes whenever a change might cost something else. */
  basis(presets: readonly string[]): string {
    return createHash('sha256')
      .update(JSON.stringify([this.rules, presets]))
      .digest('hex')
      .slice(0, 12);
  }

  onRuleChange(listener: () => void): void {
    on(
      this.#configurations,
      () => [''],
      ({ spec }) => spec.nodeDisruptionPolicy,
    )(listener);
  }

  /** The rules as the API server has them now. The status and the cache may both lag behind rules that were applied with a config. */
  async readRules(): Promise<Rules> {
    return (await this.service.kube.get(MachineConfigurations, MACHINE_CONFIGURATION_NAME))?.spec
      .nodeDisruptionPolicy;
  }

  /** The conditions under which moving between two rendered configs is likely to drain a node. If that cannot be told, any. */
  async drainsWhen(from: string | undefined, to: string, presets: readonly string[]): Promise<When[]> {
    if (from === to) return [];
    const changes = await this.#diffs.between(from, to);
    if (!changes) return [{}];
    const basis = this.basis(presets);
    const last = this.#verdicts.get(changes);
    if (last?.basis === basis) return last.drains;
    const context = { policy: this.rules, presets };
    const drains = [...groupBy(changes, ({ when }) => JSON.stringify(when ?? {})).values()]
      .filter((group) => decideDisruption(group, context).drain)
      .map(([first]) => first.when ?? {});
    this.#verdicts.set(changes, { basis, drains });
    return drains;
  }
}
