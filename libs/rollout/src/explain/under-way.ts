import { levelOf } from '@hostkeel/disruption';
import { describeFailure, describeUpdate } from '../node-words.js';
import { isHeld } from '../node.js';
import { provenConfig } from '../pool-view.js';
import type { Update } from '../update.js';
import { endHold, NOTHING, readAgentLog, sentence } from './advice.js';
import type { Finding, Subject } from './subject.js';

/** A node that is part-way through an update. */
export function underWay({ node, view }: Subject, update: Update): Finding {
  const { name } = node;
  const { phase, drain, disruption } = update;
  const state = [
    sentence(`${name} ${describeUpdate(node, view.now) ?? ''}`),
    ...(update.joining ? ['It is new, and takes no pods until it has this first config.'] : []),
    ...(disruption ? [describeCost(update.config, disruption)] : []),
  ];
  if (isHeld(node)) {
    const risk = 'It keeps its slot and any cordon, and nothing will undo the update until the hold ends.';
    return { reason: 'Held', state: [...state, risk], next: endHold(node) };
  }
  if (phase === 'Assigned')
    return {
      reason: update.joining ? 'Joining' : 'Preparing',
      state: [...state, 'Its host has not been changed yet.'],
      next: [readAgentLog(node, `${NOTHING} If it stays in this step, read its agent's log`)],
    };
  if (phase === 'Draining' && drain?.waiting && !drain.done)
    return {
      reason: drain.overdue ? 'DrainTimeout' : 'Draining',
      state: [...state, 'Its host is not changed until the drain has finished.'],
      next: [
        `The drain goes on by itself once the named pods can go. See what is left: kubectl get pods -A --field-selector spec.nodeName=${name}`,
        'If a disruption budget holds a pod, add replicas or relax the budget: kubectl get poddisruptionbudgets -A',
        `Or give the node back to its workloads for now: hostkeel rollout pause ${view.name}`,
      ],
    };
  if (phase === 'Draining') return { reason: 'Draining', state, next: [NOTHING] };
  return {
    reason: 'Applying',
    state: [...state, 'If it cannot confirm the change in time, its guard undoes it.'],
    next: [readAgentLog(node, `${NOTHING} If it stays in this step, read its agent's log`)],
  };
}

function describeCost(config: string, cost: NonNullable<Update['disruption']>): string {
  const level = levelOf(cost);
  if (level === 'None') return `${config} disrupts nothing on it.`;
  return `${config} ${cost.mayReboot ? 'may cost' : 'costs'} it a ${level.toLowerCase()}.`;
}

/** A node that refused or undid the config that it is meant to have. */
export function failed({ node, view }: Subject): Finding {
  const { name, current, desired, update } = node;
  const refused = node.state === 'Unreconcilable';
  const undrained = !refused && update?.drain !== undefined && !update.drain.done;
  const proven = provenConfig(view);
  const retry = `hostkeel rollout retry ${view.name}`;
  const mend = undrained
    ? [`Let the named pods go, and then try again: ${retry}`]
    : [
        readAgentLog(node),
        "If the config is at fault, correct or delete the MachineConfig. The pool's next config is tried by itself.",
        refused
          ? `If the host is at fault, mend it. Its agent keeps trying; to try at once: ${retry}`
          : `If the host is at fault, mend it and try again: ${retry}`,
      ];
  return {
    reason: refused ? 'Refused' : 'RolledBack',
    state: [
      sentence(`${name} ${describeFailure(node)}`),
      `Its host ${refused || undrained ? 'is unchanged' : 'is as it was before'}${current ? `, and runs ${current}` : ''}.`,
      `No further node of pool ${view.name} takes this config meanwhile.`,
    ],
    next: [
      ...mend,
      ...(proven && proven !== desired
        ? [`Or take the whole pool back to ${proven}: hostkeel rollout undo ${view.name}`]
        : []),
    ],
  };
}
