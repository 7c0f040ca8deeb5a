import {
  Label,
  type Labels,
  type MachineConfigPool,
  type Requirement,
  requirementsOf,
  selectorMatcher,
  selectorProblem,
} from '@hostkeel/api';
import { type Membership, membershipIn } from '../membership.js';
import { compare, isControlPlane, type NodeView } from '../node.js';

const MAX_MISSES = 10;

/** Which selector put the node in its pool, and why each other pool did not get it. */
export function describeMembership(
  node: NodeView,
  pools: readonly MachineConfigPool[],
  { pool: winner, contested }: Membership,
): string[] {
  if (node.labels[Label.os] === 'windows')
    return [`It has the label ${Label.os}=windows, and no pool takes a Windows node.`];
  if (pools.length === 0) return ['The cluster has no MachineConfigPools.'];
  const implied = isControlPlane(node) && !Object.hasOwn(node.labels, Label.controlPlane);
  const labels = implied ? { [Label.controlPlane]: '', ...node.labels } : node.labels;
  const sorted = pools.toSorted((a, b) => compare(a.metadata.name, b.metadata.name));
  const selecting = sorted.filter((pool) => membershipIn([pool])(node.labels).pool !== undefined);
  const misses = sorted.filter((pool) => !selecting.includes(pool));
  const selects = ({ metadata, spec }: MachineConfigPool, verb: string): string =>
    `Pool ${metadata.name} ${verb} it: ${evidence(requirementsOf(spec.nodeSelector ?? {}), labels)}`;
  const loses = contested
    ? ''
    : winner === 'master'
      ? ' But master wins over every other pool.'
      : ' But a custom pool wins over worker.';
  return [
    ...selecting.filter(({ metadata }) => metadata.name === winner).map((pool) => selects(pool, 'selects')),
    ...selecting
      .filter(({ metadata }) => metadata.name !== winner)
      .map((pool) => selects(pool, contested ? 'selects' : 'also selects') + loses),
    ...(contested ? [`The custom pools ${contested.join(' and ')} rank the same, so it is in none.`] : []),
    ...(implied ? [`As a control-plane node, it counts as having the label ${Label.controlPlane}.`] : []),
    ...misses.slice(0, MAX_MISSES).map((pool) => describeMiss(pool, labels)),
    ...(misses.length > MAX_MISSES ? [`Nor do ${misses.length - MAX_MISSES} more pools.`] : []),
  ];
}

function describeMiss(
  { metadata: { name }, spec: { nodeSelector } }: MachineConfigPool,
  labels: Labels,
): string {
  if (!nodeSelector) return `Pool ${name} has no nodeSelector, so it selects no node.`;
  const problem = selectorProblem(nodeSelector);
  if (problem) return `Pool ${name} selects no node: its spec.nodeSelector ${problem}.`;
  const unmet = requirementsOf(nodeSelector).filter(
    (each) => !selectorMatcher({ matchExpressions: [each] })(labels),
  );
  return `Pool ${name} does not select it: ${evidence(unmet, labels)}`;
}

function evidence(requirements: readonly Requirement[], labels: Labels): string {
  const keys = [...new Set(requirements.map(({ key }) => key))];
  const found = keys.map((key) => (Object.hasOwn(labels, key) ? pair(key, labels[key]) : `no label ${key}`));
  const [wanted, had] = [requirements.map(wish).join(' and '), found.join(' and ')];
  return wanted === had
    ? `the node has ${had}, as its nodeSelector asks.`
    : `its nodeSelector asks for ${wanted}, and the node has ${had}.`;
}

function wish({ key, operator, values = [] }: Requirement): string {
  const any = values.map((value) => pair(key, value)).join(' or ');
  return {
    In: any,
    NotIn: `anything but ${any}`,
    Exists: `the label ${key}`,
    DoesNotExist: `no label ${key}`,
  }[operator];
}

function pair(key: string, value = ''): string {
  return `${key}=${value || '""'}`;
}
