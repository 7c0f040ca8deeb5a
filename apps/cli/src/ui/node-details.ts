import { MachineConfigNodes, RolloutPolicies, SlotLedgers } from '@hostkeel/api';
import { type KubeClient, readEvents, unless } from '@hostkeel/kube';
import type { NodeDetails } from '@hostkeel/overview';
import { explainNode } from '@hostkeel/rollout';
import type { Watches } from './watches.js';

const MOST_EVENTS = 30;

/** Undefined if there is no such node. What the user may not read is left out, with a note. */
export async function readNodeDetails(
  kube: KubeClient,
  watches: Watches,
  name: string,
): Promise<NodeDetails | undefined> {
  const nodes = watches.nodes.list();
  const node = nodes.find((each) => each.name === name);
  if (!node) return undefined;
  const notes: string[] = [];
  async function optional<T>(what: string, read: Promise<T>): Promise<T | undefined> {
    const result = await unless(
      [403, 404],
      read.then((value) => ({ value })),
    );
    if (!result) notes.push(`The cluster gives you no ${what}, so this page says less than it could.`);
    return result?.value;
  }
  const [policies, ledgers, report, events = []] = await Promise.all([
    optional('RolloutPolicies', kube.list(RolloutPolicies)),
    optional('SlotLedgers', kube.list(SlotLedgers)),
    optional('MachineConfigNodes', kube.get(MachineConfigNodes, name)),
    optional('events', readEvents(kube, 'Node', name)),
  ]);
  const explanation = explainNode(name, {
    nodes,
    pools: watches.pools.list(),
    policies,
    ledgers,
    now: new Date(),
  });
  const kept = report?.status?.lastError;
  const present = { config: node.update?.config, time: node.update?.ended, message: node.reason };
  return (
    explanation && {
      ...explanation,
      lastError: node.reason && node.reason !== kept?.message ? present : kept,
      events: events.slice(-MOST_EVENTS).reverse(),
      notes: notes.sort(),
    }
  );
}
