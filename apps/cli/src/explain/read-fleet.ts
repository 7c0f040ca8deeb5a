import {
  crdName,
  CustomResourceDefinitions,
  MachineConfigPools,
  MachineConfigs,
  type Node,
  Nodes,
  RolloutPolicies,
  SlotLedgers,
  subdomain,
} from '@hostkeel/api';
import { printable } from '@hostkeel/host-model';
import { type KubeClient, unless } from '@hostkeel/kube';
import { viewNode, type VisibleFleet } from '@hostkeel/rollout';
import { notInCluster } from '../cluster/read-pools.js';
import { readNodes } from '../plan/cluster-read.js';
import { ifAllowed } from './if-allowed.js';

/** It needs only the right to get this one Node. */
export async function readNode(kube: KubeClient, name: string): Promise<Node> {
  const node = subdomain.safeParse(name).success ? await kube.get(Nodes, name) : undefined;
  if (node) return node;
  const others = (await unless([403], readNodes(kube))) ?? [];
  throw notInCluster(
    'node',
    printable(name),
    others.map((each) => each.name),
  );
}

/** All that bears on one node, as far as the user may read it. `notes` say what the rest would have told. */
export async function readFleet(
  kube: KubeClient,
  name: string,
): Promise<{ fleet: VisibleFleet; notes: string[] }> {
  const notes: string[] = [];
  const [node, pools] = await Promise.all([readNode(kube, name), kube.list(MachineConfigPools)]);
  const [nodes = [viewNode(node)], policies, ledgers, crd] = await Promise.all([
    ifAllowed(readNodes(kube), 'the other nodes that it may wait for are not known', notes),
    ifAllowed(kube.list(RolloutPolicies), "the pool's RolloutPolicy is not known", notes),
    ifAllowed(kube.list(SlotLedgers), "what it waits for is taken from the pool's status", notes),
    // The Nodes tell the installation too, except just after a reinstall.
    unless([403], kube.get(CustomResourceDefinitions, crdName(MachineConfigs))),
  ]);
  const installation = crd?.metadata.uid;
  return { fleet: { nodes, pools, policies, ledgers, installation, now: new Date() }, notes: notes.sort() };
}
