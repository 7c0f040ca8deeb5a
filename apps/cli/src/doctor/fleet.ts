import {
  BuildAnnotation,
  crdName,
  findCondition,
  Label,
  MachineConfigs,
  NodeAnnotation,
} from '@hostkeel/api';
import { plural } from '@hostkeel/host-model';
import { adoptionOf, membershipIn, type NodeView, viewNode } from '@hostkeel/rollout';
import { shortenHashes } from '@hostkeel/overview';
import { summarisePool } from '../cluster/summary.js';
import { type Facts, faultFor, isLocal, known, managesNodes, named, need, type Outcome } from './facts.js';
import { podsOf } from './workloads.js';

const UNMANAGED: Outcome = { skipped: true, message: 'This installation manages no nodes' };

/** That of Kubernetes itself. Nothing stops at it, since that would strand the nodes that are over. */
const MAX_NODES = 5000;

type Trouble = 'contested' | 'noPool' | 'foreign' | 'noAgent';

const TROUBLES: [Trouble, problem: string, mend: string][] = [
  [
    'contested',
    'Nodes are selected by several custom pools',
    'change their labels so that only one selects them',
  ],
  ['noPool', 'Nodes are in no pool', "label them to match a pool's nodeSelector"],
  [
    'foreign',
    'Nodes were configured by another installation, and are left alone',
    `to take one over, run "kubectl annotate node NAME ${NodeAnnotation.adopt}=true"`,
  ],
  [
    'noAgent',
    'Nodes have no working agent',
    "see that node-agent tolerates their taints and has a pod on them, then read that agent's log",
  ],
];

export function checkNodes(facts: Facts): Outcome {
  if (!managesNodes(facts)) return UNMANAGED;
  const nodes = need(facts.nodes)
    .map(viewNode)
    .filter(({ labels }) => labels[Label.os] !== 'windows');
  const membership = membershipIn(need(facts.pools));
  const installation = named(need(facts.crds), crdName(MachineConfigs))?.metadata.uid ?? '';
  const pods = isLocal(facts) ? undefined : known(facts.pods);
  const withAgent = new Set(
    podsOf(pods, 'node-agent')
      .filter(({ status }) =>
        status?.conditions?.some((each) => each.type === 'Ready' && each.status === 'True'),
      )
      .map(({ spec }) => spec.nodeName),
  );

  function troubleOf(node: NodeView): Trouble | undefined {
    const { pool, contested } = membership(node.labels);
    if (!pool) return contested ? 'contested' : 'noPool';
    const adoption = adoptionOf(node, installation);
    if (adoption === 'withheld') return 'foreign';
    if (pods && !withAgent.has(node.name)) return 'noAgent';
    if (adoption === 'done') return undefined;
    return node.installation && !node.adoptRequested ? 'foreign' : 'noAgent';
  }

  const troubles = nodes.map(troubleOf);
  const faults = TROUBLES.flatMap(([trouble, problem, mend]) => {
    const names = nodes.filter((_, index) => troubles[index] === trouble).map(({ name }) => name);
    return faultFor(names, problem, mend);
  });
  if (nodes.length > MAX_NODES) {
    faults.push({
      problem: `There are ${nodes.length} nodes, over the node limit of 5,000; all are still managed`,
      mend: 'move some to another cluster',
    });
  }
  return { message: `${plural(nodes.length, 'node')}, each adopted and in a pool`, faults };
}

export function checkPools(facts: Facts): Outcome {
  if (!managesNodes(facts)) return UNMANAGED;
  const pools = need(facts.pools).map(summarisePool);
  const faults = pools
    .filter(({ stalled }) => stalled)
    .map(({ name, reason, message }) => ({
      problem: `The pool ${name} has stalled (${reason}): ${shortenHashes(message)}`,
      mend: `remove that cause, which "hostkeel status ${name}" shows by node; "hostkeel rollout retry ${name}" then lets failed nodes try again`,
    }));
  if (pools.length === 0)
    faults.push({ problem: 'There are no pools', mend: 'get config-renderer running, which creates them' });
  return { message: `${plural(pools.length, 'pool')}, none stalled`, faults };
}

export function checkBuilds(facts: Facts): Outcome {
  if (!managesNodes(facts)) return UNMANAGED;
  const osConfigs = need(facts.osConfigs);
  const faults = osConfigs.flatMap((config) => {
    const { status, reason = '', message = '' } = findCondition(config, 'Stalled') ?? {};
    if (status !== 'True') return [];
    const { name } = config.metadata;
    return {
      problem: `The MachineOSConfig ${name} has stalled (${reason}): ${message}`,
      mend: `remove that cause; to build the same input again, run "kubectl annotate machineosconfig ${name} ${BuildAnnotation.rebuild}="`,
    };
  });
  return { message: `${plural(osConfigs.length, 'MachineOSConfig')}, none stalled`, faults };
}
