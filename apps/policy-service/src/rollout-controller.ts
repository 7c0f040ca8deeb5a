import { randomUUID } from 'node:crypto';
import { isOlderVersion, MachineConfigPools, Nodes, type SlotLedger, SlotLedgers } from '@hostkeel/api';
import { type Controller, on, Outdated } from '@hostkeel/controller';
import { unless, UNTRACKED } from '@hostkeel/kube';
import { type NodeView, planRollout, type RolloutPlan, viewNode } from '@hostkeel/rollout';
import { steering, withoutVersion } from './fleet.js';
import type { Parts } from './parts.js';

const PATCHES_AT_ONCE = 16;
const LOST_RECHECK_MS = 50;

/** One key for each ledger. Reads pools, policies and Nodes. Writes the ledger, then Nodes, and pins failed pools. */
export function rolloutController({
  service: { kube, log },
  fleet,
  costs,
  forecasts,
  gates,
  writeNode,
}: Parts): Controller {
  async function reconcile(name: string): Promise<{ recheckMs: number } | undefined> {
    const { view, isCurrent } = fleet.snapshot(name);
    const nodesVersion = fleet.nodes.version;
    const [{ forecast, recheckMs: settling }, { verdicts, recheckMs: gated }] = await Promise.all([
      forecasts.of(view.pools),
      gates.ask(view.pools),
    ]);
    const [stored, current] = await Promise.all([kube.get(SlotLedgers, name), isCurrent()]);
    if (!current) throw new Outdated('pools');
    const ledger = await withoutForeignVersion(stored?.spec ?? { slots: [] }, nodesVersion);
    // A node that the cache lacks may be newer than the cache. Only the API server can say that it is gone.
    for (const slot of ledger.slots.filter(({ node }) => !view.nodes.has(node))) {
      if (await kube.get(Nodes, slot.node)) throw new Outdated('nodes');
    }

    const plan = planRollout({
      view: { ...view, verdicts },
      ledger,
      nodesVersion,
      forecast,
      newClaim: randomUUID,
    });
    if (plan === 'outdated') throw new Outdated('nodes');
    if (plan.ledger) await writeLedger(name, stored, plan.ledger);
    else if (stored && view.pools.length === 0 && ledger.slots.length === 0)
      await kube.delete(SlotLedgers, stored.metadata);
    const lost = await patchNodes(plan.patches, view.nodes);
    for (const { pool, patch } of plan.rollbacks) {
      await kube.patch(MachineConfigPools, { name: pool }, patch);
      log.warn({ pool }, 'rolling the pool back to its last good config');
    }
    const waits = [...settling, ...gated, ...(lost ? [LOST_RECHECK_MS] : [])];
    return waits.length > 0 ? { recheckMs: Math.min(...waits) } : undefined;
  }

  /** A ledger that was restored from another cluster's backup names a version that this one may never reach. */
  async function withoutForeignVersion(
    ledger: SlotLedger['spec'],
    cached: string,
  ): Promise<SlotLedger['spec']> {
    if (!isOlderVersion(cached, ledger.nodesVersion)) return ledger;
    return isOlderVersion(await kube.presentVersion(Nodes), ledger.nodesVersion)
      ? { ...ledger, nodesVersion: undefined }
      : ledger;
  }

  async function writeLedger(
    name: string,
    stored: SlotLedger | undefined,
    spec: SlotLedger['spec'],
  ): Promise<void> {
    if (stored)
      await kube.replace(SlotLedgers, { ...stored, metadata: { ...stored.metadata, ...UNTRACKED }, spec });
    else await kube.create(SlotLedgers, { metadata: { name }, spec });
  }

  /** Resolves with whether any patch lost to another writer. */
  async function patchNodes(
    patches: RolloutPlan['patches'],
    nodes: ReadonlyMap<string, NodeView>,
  ): Promise<boolean> {
    let lost = false;
    for (let start = 0; start < patches.length; start += PATCHES_AT_ONCE) {
      await Promise.all(
        patches.slice(start, start + PATCHES_AT_ONCE).map(async ({ node: name, patch }) => {
          const node = nodes.get(name);
          const written = node && (await unless([404, 409], writeNode(node, patch)));
          lost ||= !written;
          if (!written) return;
          log.debug({ node: name, update: viewNode(written).update }, 'wrote a node');
          await fleet.nodes.catchUp(written);
        }),
      );
    }
    return lost;
  }

  const ledgerOf = (pool: string | undefined): string[] => [fleet.governance(pool)?.ledger ?? []].flat();
  const ledgerOfNode = (node: NodeView | undefined): string[] =>
    ledgerOf(node && fleet.membership(node).pool);
  const holders = ({ name }: NodeView): string[] =>
    fleet.ledgers
      .list()
      .flatMap(({ metadata, spec }) =>
        spec.slots.some((slot) => slot.node === name) ? [metadata.name] : [],
      );
  const keys = (): Set<string> =>
    new Set([
      ...fleet.pools.list().flatMap(({ metadata }) => ledgerOf(metadata.name)),
      ...fleet.ledgers.list().map(({ metadata }) => metadata.name),
    ]);

  return {
    name: 'rollout',
    pauseMs: fleet.pauseMs,
    triggers: [
      on(fleet.nodes, (node) => [...ledgerOfNode(node), ...holders(node)], withoutVersion),
      on(fleet.pools, ({ metadata }) => ledgerOf(metadata.name), steering),
      // A slot that one ledger releases may be what another waits for.
      on(fleet.ledgers, ({ metadata, spec }) => [
        metadata.name,
        ...spec.slots.flatMap((slot) => ledgerOfNode(fleet.nodes.get(slot.node))),
      ]),
      (add) => fleet.onRegrouping(() => keys().forEach((name) => add(name))),
      (add) => costs.onRuleChange(() => keys().forEach((name) => add(name))),
    ],
    keys,
    reconcile,
  };
}
