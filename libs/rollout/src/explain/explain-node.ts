import { findCondition, Label, NodeAnnotation } from '@hostkeel/api';
import { buildWait } from '../awaited-build.js';
import { type Membership, membershipIn } from '../membership.js';
import { adoptionOf } from '../node-report.js';
import { describeUpdate } from '../node-words.js';
import { isHeld, isUnconfigured, type NodeView, openUpdate, outOfService } from '../node.js';
import { isEligible } from '../obstacles.js';
import {
  hasFailed,
  hasWantedConfig,
  isHealed,
  needsUpdate,
  skippedNodes,
  wantedConfig,
} from '../pool-view.js';
import { waitingSince } from '../reboot-record.js';
import { describePendingReboot } from '../reboot-status.js';
import { adviceOnWait, findAgent, NOTHING, readAgentLog, sentence } from './advice.js';
import { describeMembership } from './membership-words.js';
import { notices } from './notices.js';
import { type Finding, type Subject, subjectOf, type VisibleFleet } from './subject.js';
import { awaitingTurn, describeDue } from './turn.js';
import { failed, underWay } from './under-way.js';

export type { VisibleFleet };

/** The sentences quote hosts and users, so whatever shows them must keep them text. */
export interface NodeExplanation {
  node: string;
  pool?: string;
  /** Which selector and labels put it in its pool, and why no other pool has it. */
  membership: string[];
  /** One word for its state. */
  reason: string;
  state: string[];
  /** Never empty. A command comes last in its sentence. */
  next: string[];
}

/** Why a node is in its pool and its state, and what to do next. Undefined if there is no such node. */
export function explainNode(name: string, fleet: VisibleFleet): NodeExplanation | undefined {
  const node = fleet.nodes.find((each) => each.name === name);
  if (!node) return undefined;
  const find = membershipIn(fleet.pools);
  const membership = find(node.labels);
  const pool = fleet.pools.find(({ metadata }) => metadata.name === membership.pool);
  return {
    node: name,
    ...(pool && { pool: pool.metadata.name }),
    membership: describeMembership(node, fleet.pools, membership),
    ...(pool
      ? inPool(subjectOf(node, pool, fleet, ({ labels }) => find(labels)))
      : inNoPool(node, membership, fleet.now)),
  };
}

function inNoPool(node: NodeView, { contested }: Membership, now: Date): Finding {
  const { name, current } = node;
  if (node.labels[Label.os] === 'windows')
    return {
      reason: 'Windows',
      state: [`${name} runs Windows, which Hostkeel leaves alone.`],
      next: [NOTHING],
    };
  const update = describeUpdate(node, now);
  const state = [
    `${name} is in no pool, so it gets no updates${current ? `, and keeps ${current}` : ''}.`,
    ...(update ? [sentence(`From before it left its pool, it ${update}`)] : []),
    ...(isUnconfigured(node)
      ? ['It registered as unconfigured, and takes no pods until it has a config.']
      : []),
  ];
  return contested
    ? {
        reason: 'NodeInSeveralPools',
        state,
        next: [`Remove a label, so that only one custom pool selects it: kubectl label node ${name} KEY-`],
      }
    : {
        reason: 'NoPool',
        state,
        next: [
          `To have it managed, give it the labels that a pool asks for: kubectl label node ${name} KEY=VALUE`,
        ],
      };
}

function inPool(subject: Subject): Finding {
  const main = standing(subject);
  const others = notices(subject);
  // A notice is the news about a node that is otherwise at rest. A silent agent is behind any wait.
  const first = others[0];
  const silent = first?.reason === 'AgentSilent' && main.reason !== 'Refused' && main.reason !== 'RolledBack';
  const overriding = first && (silent || main.reason === 'Updated' || main.reason === 'Rendering');
  const all = [main, ...others];
  const next = [...new Set(all.flatMap((each) => each.next))];
  const needed = others.length > 0 ? next.filter((step) => !step.startsWith(NOTHING)) : next;
  return {
    reason: overriding ? first.reason : main.reason,
    state: all.flatMap(({ state }) => state),
    next: needed,
  };
}

function standing(subject: Subject): Finding {
  const { node, view, knowsPolicy } = subject;
  if (node.installation !== view.installation) return unadopted(subject);
  if (hasFailed(view, node)) return failed(subject);
  const update = openUpdate(node);
  if (update) return underWay(subject, update);
  const wanted = wantedConfig(view, node);
  if (!wanted) return untargeted(subject);
  const due =
    (needsUpdate(view, node) && !isHealed(view, node)) ||
    (!knowsPolicy && waitingSince(node.reboots) !== undefined);
  if (!due) return updated(subject, wanted);
  return isEligible(view, node) ? awaitingTurn(subject, wanted) : passedOver(subject, wanted);
}

function unadopted({ node, view }: Subject): Finding {
  const { name } = node;
  if (adoptionOf(node, view.installation) === 'withheld')
    return {
      reason: 'ForeignHost',
      state: [
        `The host of ${name} was configured by another installation of Hostkeel or by "hostkeel apply", and is left alone.`,
      ],
      next: [
        `To replace that config with the pool's: kubectl annotate node ${name} ${NodeAnnotation.adopt}=true`,
      ],
    };
  return {
    reason: 'AwaitingAgent',
    state: [
      `${name} has no agent that has reported${node.installation ? ' to this installation' : ''}, so it is neither updated nor counted against the budget.`,
      ...(node.unhealthy ? [`It ${node.unhealthy}.`] : []),
      ...(isUnconfigured(node)
        ? ['It registered as unconfigured, and takes no pods until it has a config.']
        : []),
    ],
    next: [findAgent(node), readAgentLog(node, 'If it has one, see why that cannot reach policy-service')],
  };
}

function untargeted({ node, view }: Subject): Finding {
  const keeps = node.current ? `keeps ${node.current}` : 'has no config yet';
  if (view.pool.metadata.deletionTimestamp)
    return {
      reason: 'PoolDeleted',
      state: [`Pool ${view.name} is being deleted, and ${node.name} ${keeps}.`],
      next: [NOTHING],
    };
  const build = buildWait(view.pool);
  return {
    reason: 'Rendering',
    state: [
      `Pool ${view.name} has no target yet, and ${node.name} ${keeps}.`,
      ...(build ? [sentence(build.message)] : []),
    ],
    next: build
      ? adviceOnWait(build.reason, view.name)
      : ['If this lasts, check that config-renderer is ready: hostkeel doctor'],
  };
}

function updated(subject: Subject, wanted: string): Finding {
  const { node, view } = subject;
  const since = node.update?.committed ? `, since ${node.update.committed}` : '';
  const build = buildWait(view.pool);
  const away = outOfService(node) ? absence(subject) : undefined;
  const next = [...(away?.next ?? []), ...(build ? adviceOnWait(build.reason, view.name) : [])];
  return {
    reason: away?.reason ?? build?.reason ?? 'Updated',
    state: [
      `${node.name} runs ${wanted}, the target of pool ${view.name}${since}.`,
      ...(away?.state ?? []),
      ...(build ? [sentence(`The pool's next config waits for its image: ${build.message}`)] : []),
    ],
    next: next.length > 0 ? next : [NOTHING],
  };
}

/** It is due, but on hold or out of service. The notices tell of a hold. */
function passedOver(subject: Subject, wanted: string): Finding {
  const { node, view } = subject;
  const due = hasWantedConfig(view, node)
    ? `${node.name} runs ${wanted}, and ${describePendingReboot(node)}.`
    : describeDue(subject, wanted);
  const away = outOfService(node) ? absence(subject) : undefined;
  return {
    reason: isHeld(node) || !away ? 'Held' : away.reason,
    state: [due, ...(away?.state ?? [])],
    next: away?.next ?? [],
  };
}

function absence({ node, view, knowsPolicy }: Subject): Finding {
  const { name } = node;
  const skipped = knowsPolicy
    ? skippedNodes(view).includes(node)
    : (findCondition(view.pool, 'Skipped')?.message ?? '')
        .split('; ')
        .some((part) => part.startsWith(`${name} `));
  const effect = skipped
    ? 'The pool skips it, and it catches up once it is back.'
    : 'Until it is back it counts against the budget, and the pool cannot finish.';
  return {
    reason: skipped ? 'Skipped' : 'Unavailable',
    state: [`It ${outOfService(node) ?? ''}, and no update is under way on it.`, effect],
    next: [
      ...(node.unhealthy ? [`Bring it back. To see what is wrong: kubectl describe node ${name}`] : []),
      ...(node.cordoned ? [`When it may take pods again: kubectl uncordon ${name}`] : []),
    ],
  };
}
