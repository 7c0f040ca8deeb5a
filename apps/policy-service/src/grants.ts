import { SlotLedgers } from '@hostkeel/api';
import { Outdated } from '@hostkeel/controller';
import { grantsIn, type NodeView, type OnPrepared, type Update, withReads } from '@hostkeel/rollout';
import { Batches } from './batches.js';
import { costOf, type PreparedReport } from './costs/costs.js';
import type { Parts } from './parts.js';

type Answer = (node: NodeView, update: Update, report: PreparedReport) => ReturnType<OnPrepared>;

/**
 * Answers agents that have prepared. An answer takes four reads, the gates and a look at every node, so the
 * reports that arrive together share those. `node` must have just been read from the API server.
 */
export function granter({
  service: { kube },
  fleet,
  costs,
  gates,
}: Parts): (...report: Parameters<Answer>) => Promise<ReturnType<Answer>> {
  async function read(name: string, nodes: NodeView[]): Promise<Answer> {
    const { view: cached, isCurrent } = fleet.snapshot(name);
    // The cache may not show the sentinels that these very reports have brought.
    const view = withReads(cached, nodes);
    const presets = new Map(nodes.map((node) => [node, fleet.policyFor(node).presets]));
    const [policy, { verdicts }] = await Promise.all([costs.readRules(), gates.ask(view.pools)]);
    const [ledger, current] = await Promise.all([kube.get(SlotLedgers, name), isCurrent()]);
    // The presets may be what has changed, so not even the cost is certain. The agent asks again.
    if (!current) throw new Outdated('pools');
    const onPrepared = grantsIn({ ...view, verdicts, slots: ledger?.spec.slots ?? [] });
    return (node, update, report) => onPrepared(node, update, costOf(report, policy, presets.get(node)));
  }

  const byLedger = new Map<string, Batches<NodeView, Answer>>();
  fleet.ledgers.subscribe((next, previous) => next ?? byLedger.delete(previous?.metadata.name ?? ''));

  return async (node, update, report) => {
    const batches =
      byLedger.get(update.ledger) ?? new Batches((nodes) => read(update.ledger, nodes), fleet.pauseMs);
    // A kubelet can write any name into its own Node.
    if (fleet.ledgers.get(update.ledger)) byLedger.set(update.ledger, batches);
    return (await batches.join(node))(node, update, report);
  };
}
