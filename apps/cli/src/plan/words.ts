import {
  decideDisruption,
  type Disruption,
  type DisruptionContext,
  explainChange,
} from '@hostkeel/disruption';
import { type Action, type Change, type ChangeKind, plural, printable } from '@hostkeel/host-model';
import { describeDetails } from './details.js';
import type { PlannedChange, PoolPlan } from './pool-plan.js';

export const CANNOT_BE_UNDONE = 'The upgrade cannot be undone: no rollback brings the old packages back.';

export const SYMBOLS = { added: '+', modified: '~', removed: '-' };
const SHORT_KINDS: Partial<Record<string, string>> = { kernelArgument: 'karg', directory: 'dir' };
const INSTALL_ONLY: readonly ChangeKind[] = ['storage', 'fips'];
const MAX_NODES_NAMED = 5;

/** As in "+ karg". */
export function markOf({ change, kind }: { change: Change['change']; kind: string }): string {
  return printable(`${SYMBOLS[change]} ${SHORT_KINDS[kind] ?? kind}`);
}

export function describeNodes(nodes: readonly string[]): string {
  const more = nodes.length > MAX_NODES_NAMED ? ` and ${nodes.length - MAX_NODES_NAMED} more` : '';
  return printable(`${plural(nodes.length, 'node')} (${nodes.slice(0, MAX_NODES_NAMED).join(', ')}${more})`);
}

export function describeRefusals({ name, changes }: PoolPlan): string[] {
  return INSTALL_ONLY.filter((kind) => changes.some((change) => change.kind === kind)).map(
    (kind) =>
      `${kind} is set when a machine is installed; running nodes of ${printable(name)} refuse this change`,
  );
}

/** Which nodes get a change, and what differs in it. */
export function describeChange(change: PlannedChange): string[] {
  return [
    ...describeReach(change),
    ...describeDetails(change, change.details ?? []),
    ...describePackages(change),
  ];
}

function describePackages({ packages = [] }: PlannedChange): string[] {
  return packages.map(({ name, from, to }) =>
    printable(
      from === undefined
        ? `+ ${name} ${to}`
        : `~ ${name} ${from === to ? `${to} (to be configured)` : `${from} -> ${to}`}`,
    ),
  );
}

export function describeReach({ nodeSelector, exceptNodeSelectors = [] }: PlannedChange): string[] {
  return [
    ...(nodeSelector ? [`only on nodes with ${nodeSelector}`] : []),
    ...exceptNodeSelectors.map((selector) => `not on nodes with ${selector}`),
  ].map(printable);
}

export function describeTotal({ changes, context }: PoolPlan): string {
  const costFor = (selector: string): string => {
    const reaching = changes.filter(
      ({ nodeSelector = selector, exceptNodeSelectors = [] }) =>
        nodeSelector === selector && !exceptNodeSelectors.includes(selector),
    );
    return reaching.length > 0 ? describeCost(decideDisruption(reaching, context)) : 'no change';
  };
  const selectors = new Set(
    changes.flatMap(({ nodeSelector, exceptNodeSelectors = [] }) => nodeSelector ?? exceptNodeSelectors),
  );
  return [
    ...[...selectors].map((selector) => `On nodes with ${printable(selector)}: ${costFor(selector)}.`),
    `On each ${selectors.size > 0 ? 'other ' : ''}node: ${costFor('')}.`,
  ].join(' ');
}

/** What a change would cost alone, and why. */
export function describeRule(change: Change, context: DisruptionContext): { cost: string; rule: string } {
  const { disruption, rule, preset } = explainChange(change, context);
  const hint = preset ? `; the preset ${preset} would avoid this` : '';
  // Only the node can tell whether the unit goes, or a vendor's own version of it returns.
  const mayGo =
    change.kind === 'unit' &&
    change.change === 'removed' &&
    disruption.actions.some((action) => 'serviceName' in action && action.serviceName === change.name);
  return {
    cost: describeCost(disruption),
    rule: `${printable(rule)}${hint}${mayGo ? '; a unit that is gone is stopped instead' : ''}`,
  };
}

export function describeCost({ drain, actions, mayReboot }: Disruption): string {
  const steps = actions.filter(({ type }) => !mayReboot || type !== 'None').map(describeAction);
  return [...(drain ? ['drain'] : []), ...steps, ...(mayReboot ? ['reboot if the host asks'] : [])].join(
    ', ',
  );
}

function describeAction(action: Action): string {
  if ('serviceName' in action) return `${action.type.toLowerCase()} ${printable(action.serviceName)}`;
  return {
    None: 'no action',
    Reboot: 'reboot',
    DaemonReload: 'daemon-reload',
    UpdateTrust: 'update CA trust',
  }[action.type];
}
