import { findCondition, type Standing } from '@hostkeel/api';
import { Budget } from '../budget.js';
import { describeFailure } from '../node-words.js';
import { isDegraded, openUpdate } from '../node.js';
import { knownCost, Obstacles } from '../obstacles.js';
import { adoptedMembers, hasFailed, hasWantedConfig, isJoining, targetOf } from '../pool-view.js';
import { describePendingReboot } from '../reboot-status.js';
import { waiting } from '../words.js';
import { adviceOnWait, NOTHING, sentence } from './advice.js';
import type { Finding, Subject } from './subject.js';

/** Reasons of a pool's Ready condition that say nothing of why one more node may not start. */
const NO_OBSTACLE = [
  'Updated',
  'Updating',
  'Draining',
  'DrainTimeout',
  'Held',
  'AwaitingAgent',
  'Rendering',
  'RenderDegraded',
  'RolledBack',
  'NodeDegraded',
  'NodeInSeveralPools',
  'Paused',
];
const MAX_NAMED = 3;

type Obstacle = Pick<Standing, 'reason' | 'message'>;

/** A node that is due for a config or a reboot, and is free to be disturbed. */
export function awaitingTurn(subject: Subject, wanted: string): Finding {
  const { node, view } = subject;
  const { name } = node;
  if (isJoining(view, node))
    return {
      reason: 'Joining',
      state: [
        `${name} is new, and takes no pods until it has its first config, ${wanted}.`,
        'That waits for no pause, gate or budget.',
      ],
      next: [NOTHING],
    };
  const onlyReboot = hasWantedConfig(view, node) && !isDegraded(node);
  const obstacle = obstacleOf(subject, wanted, onlyReboot);
  const state = [
    onlyReboot ? `${name} runs ${wanted}, and ${describePendingReboot(node)}.` : describeDue(subject, wanted),
    ...lastAttempt(subject, wanted),
  ];
  const cause = causeOf(subject, obstacle);
  const phase = node.update?.config === wanted ? node.update.phase : undefined;
  const reason = phase === 'Deferred' || phase === 'Unconfirmed' ? phase : 'AwaitingTurn';
  return {
    reason: onlyReboot ? 'RebootPending' : reason,
    state: [...state, ...cause.state],
    next: cause.next,
  };
}

export function describeDue({ node, view }: Subject, wanted: string): string {
  const { name, current } = node;
  if (current === wanted && node.outdated)
    return `${name} is to take ${wanted} again, since a label or an address that it reads has changed.`;
  const first = wanted === targetOf(view.pool) ? '' : ', the last config that its pool completed';
  return `${name} ${current ? `runs ${current}` : 'has no config yet'}, and is to take ${wanted}${first}.`;
}

function lastAttempt({ node }: Subject, wanted: string): string[] {
  const { update, reason } = node;
  if (isDegraded(node)) return [sentence(`Earlier it ${describeFailure(node)}`)];
  if (update?.config !== wanted) return [];
  if (update.phase === 'Deferred')
    return [
      'It has prepared the change, was not allowed to go on, and gave its slot back. Its host is unchanged.',
    ];
  if (update.phase !== 'Unconfirmed') return [];
  return [
    sentence(`It began this config once, could not confirm it, and undid it${reason && `: ${reason}`}`),
    "That may have been Hostkeel's own outage, so it gets one more try.",
  ];
}

/** In the planner's order. Gates run only in policy-service, so their word comes from the ledger or the status. */
function obstacleOf(subject: Subject, wanted: string, onlyReboot: boolean): Obstacle | undefined {
  const { node, view, budget, wait, knowsPolicy } = subject;
  const obstacles = new Obstacles(budget, view);
  const ready = findCondition(view.pool, 'Ready');
  const reported =
    ready?.reason && !NO_OBSTACLE.includes(ready.reason)
      ? waiting(ready.reason, ready.message ?? '')
      : undefined;
  const kind = !onlyReboot && knownCost(view, node)?.drain === false ? 'NoDrain' : 'Drain';
  const hasSlot = budget.slots.some((slot) => slot.node === node.name);
  return (
    (onlyReboot ? obstacles.beforeReboot(node) : obstacles.before(node, wanted)) ??
    wait ??
    reported ??
    (knowsPolicy && !hasSlot
      ? new Budget(budget, budget.slots).refusal({ node: node.name, pool: view.name, budget: kind })
      : undefined)
  );
}

function causeOf({ view, budget }: Subject, obstacle: Obstacle | undefined): Omit<Finding, 'reason'> {
  if (obstacle?.reason === 'NodeDegraded') {
    const failed = adoptedMembers(view)
      .filter((each) => hasFailed(view, each))
      .slice(0, MAX_NAMED);
    return {
      state: failed.map((each) =>
        sentence(`The rollout has stopped, because ${each.name} ${describeFailure(each)}`),
      ),
      next: failed.map(({ name }) => `See to that failure first: hostkeel explain node ${name}`),
    };
  }
  const active = budget.pools.flatMap(({ members }) => members).filter(openUpdate);
  const named = active.slice(0, MAX_NAMED).map(({ name }) => name);
  const more = active.length > named.length ? ` and ${active.length - named.length} more` : '';
  const { reason, message } = obstacle ?? {
    reason: 'Updating',
    message:
      active.length > 0
        ? `The rollout is busy with ${named.join(', ')}${more}`
        : 'Nothing is known to hold it, so the rollout should reach it shortly',
  };
  const stuck = ['Budget', 'Topology', 'Updating'].includes(reason)
    ? active.filter(({ update }) => update?.drain?.waiting).slice(0, MAX_NAMED)
    : [];
  return {
    state: [sentence(obstacle ? `It waits (${reason}): ${message}` : message)],
    next:
      stuck.length > 0
        ? stuck.map(({ name }) => `It is behind a drain that waits for pods: hostkeel explain node ${name}`)
        : adviceOnWait(reason, view.name),
  };
}
