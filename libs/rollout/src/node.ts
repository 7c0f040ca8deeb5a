import { drift, Label, type Labels, type Node, NodeAnnotation, type Taint, TaintKey } from '@hostkeel/api';
import type { Platform } from '@hostkeel/host-model';
import { guessPlatform } from '@hostkeel/profiles';
import { basisHolds } from '@hostkeel/render';
import * as z from 'zod';
import { rebootRecord, type RebootRecord } from './reboot-record.js';
import { OPEN_PHASES, update, type Update } from './update.js';

/** Each tells an autoscaler not to remove or replace the node. */
export const SHIELDS = [
  'cluster-autoscaler.kubernetes.io/scale-down-disabled',
  'karpenter.sh/do-not-disrupt',
];

const observed = z.object({
  drift: z.array(drift),
  driftCount: z.int(),
  held: z.boolean(),
  unmet: z.array(z.string()).optional(),
});
export type Observed = z.infer<typeof observed>;

export type NodeState = 'Done' | 'Working' | 'Degraded' | 'Unreconcilable';

/** All that a rollout needs of a Node. */
export interface NodeView {
  name: string;
  uid: string;
  version: string;
  created: string;
  labels: Labels;
  /** A guess, for forecasts. */
  platform: Platform;
  cordoned: boolean;
  taints: readonly Taint[];
  /** Those of SHIELDS that it has, with any value. */
  shields: readonly string[];
  /** What the kubelet reports as wrong, as in "node-1 is not Ready". */
  unhealthy?: string;
  /** When any condition behind that last changed. */
  healthSince?: string;
  installation?: string;
  adoptRequested: boolean;
  current?: string;
  basis?: string;
  /** A label or an address that the current config read has changed since, so the node must take it again. */
  outdated?: boolean;
  /** The same of its latest update, so what that came to says nothing of the next. */
  updateOutdated?: boolean;
  desired?: string;
  state?: string;
  reason: string;
  update?: Update;
  /** The value of the hold annotation. */
  hold?: string;
  /** Absent while there is nothing to tell. */
  observed?: Observed;
  reboots?: RebootRecord;
  /** Since when its agent has been away, once that is too long. */
  silentSince?: string;
}

const HEALTH = [
  { type: 'Ready', good: 'True', otherwise: 'is not Ready' },
  { type: 'DiskPressure', good: 'False', otherwise: 'has disk pressure' },
  { type: 'NetworkUnavailable', good: 'False', otherwise: 'has no network' },
];

export function viewNode({ metadata, spec, status }: Node): NodeView {
  const {
    name,
    uid = '',
    resourceVersion = '',
    creationTimestamp = '',
    labels = {},
    annotations = {},
  } = metadata;
  const failing = HEALTH.find(({ type, good }) =>
    status?.conditions?.some((condition) => condition.type === type && condition.status !== good),
  );
  const [basis, latest] = [
    annotations[NodeAnnotation.basis],
    parse(update, annotations[NodeAnnotation.update]),
  ];
  const facts = { name, labels, addresses: status?.addresses ?? [] };
  return {
    name,
    uid,
    version: resourceVersion,
    created: creationTimestamp,
    labels,
    platform: guessPlatform(status?.nodeInfo),
    cordoned: spec?.unschedulable ?? false,
    taints: spec?.taints ?? [],
    shields: SHIELDS.filter((key) => key in annotations),
    unhealthy: failing?.otherwise,
    healthSince: status?.conditions
      ?.flatMap(({ type, lastTransitionTime }) =>
        HEALTH.some((each) => each.type === type) ? (lastTransitionTime ?? []) : [],
      )
      .sort()
      .at(-1),
    installation: annotations[NodeAnnotation.installation],
    adoptRequested: annotations[NodeAnnotation.adopt] === 'true',
    current: annotations[NodeAnnotation.currentConfig] || undefined,
    basis,
    outdated: !basisHolds(basis, facts),
    updateOutdated: !basisHolds(latest?.basis, facts),
    desired: annotations[NodeAnnotation.desiredConfig] || undefined,
    state: annotations[NodeAnnotation.state],
    reason: annotations[NodeAnnotation.reason] ?? '',
    update: latest,
    hold: annotations[NodeAnnotation.hold] === 'false' ? undefined : annotations[NodeAnnotation.hold],
    observed: parse(observed, annotations[NodeAnnotation.observed]),
    reboots: parse(rebootRecord, annotations[NodeAnnotation.reboots]),
    silentSince: annotations[NodeAnnotation.agentSilent],
  };
}

function parse<T>(schema: z.ZodType<T>, text: string | undefined): T | undefined {
  if (text === undefined) return undefined;
  try {
    return schema.safeParse(JSON.parse(text)).data;
  } catch {
    return undefined;
  }
}

/** The node's update, unless it has ended. */
export function openUpdate({ update }: NodeView): Update | undefined {
  return update && OPEN_PHASES.some((phase) => phase === update.phase) ? update : undefined;
}

export function hasTaint({ taints }: NodeView, key: string): boolean {
  return taints.some((taint) => taint.key === key);
}

export function isUnconfigured(node: NodeView): boolean {
  return hasTaint(node, TaintKey.unconfigured);
}

export function isControlPlane({ labels }: Pick<NodeView, 'labels'>): boolean {
  // Old clusters say `master`, and k3s marks a dedicated etcd member only with `etcd`.
  return [Label.controlPlane, Label.legacyMaster, Label.etcd].some((key) => key in labels);
}

export function isHeld(node: NodeView): boolean {
  return node.hold !== undefined || node.observed?.held === true;
}

export function isDegraded({ state }: NodeView): boolean {
  return state === 'Degraded' || state === 'Unreconcilable';
}

export function isOn(node: NodeView, config: string | undefined): boolean {
  const { current, desired, state, outdated } = node;
  return config !== undefined && current === config && desired === config && state === 'Done' && !outdated;
}

/** Why workloads cannot count on the node, apart from any update. */
export function outOfService(node: NodeView): string | undefined {
  return node.unhealthy ?? (node.cordoned ? 'is cordoned' : undefined);
}

export function isUnavailable(node: NodeView): boolean {
  return outOfService(node) !== undefined || openUpdate(node) !== undefined;
}

/** Zone by zone, or by another label, and nodes without it last; the oldest first within each. */
export function rolloutOrder(key: string = Label.zone): (a: NodeView, b: NodeView) => number {
  const domain = ({ labels }: NodeView): string | undefined =>
    Object.hasOwn(labels, key) ? labels[key] : undefined;
  return (a, b) =>
    Number(domain(a) === undefined) - Number(domain(b) === undefined) ||
    compare(domain(a), domain(b)) ||
    compare(a.created, b.created) ||
    compare(a.name, b.name);
}

export function compare(a = '', b = ''): number {
  return Number(a > b) - Number(a < b);
}
