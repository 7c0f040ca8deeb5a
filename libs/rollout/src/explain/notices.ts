import { findCondition, pinOf } from '@hostkeel/api';
import { describeDrift, describeHold } from '../node-words.js';
import { openUpdate } from '../node.js';
import { stuckCondition } from '../reboot-status.js';
import { endHold, findAgent, readAgentLog, sentence } from './advice.js';
import type { Finding, Subject } from './subject.js';

/** What can be true of a node whatever its update is doing, the most pressing first. */
export function notices(subject: Subject): Finding[] {
  return [silent, held, drifted, unmet, stuckSentinel, pinned, unrendered].flatMap(
    (find) => find(subject) ?? [],
  );
}

function silent({ node }: Subject): Finding | undefined {
  if (!node.silentSince) return undefined;
  return {
    reason: 'AgentSilent',
    state: [
      `Its agent has not reached policy-service since ${node.silentSince}, so it takes no change and reports no drift.`,
    ],
    next: [findAgent(node), readAgentLog(node)],
  };
}

function held({ node }: Subject): Finding | undefined {
  const hold = describeHold(node);
  if (!hold || openUpdate(node)) return undefined;
  return {
    reason: 'Held',
    state: [`It ${hold}. The pool passes over it, and drift is not repaired.`],
    next: endHold(node),
  };
}

function drifted({ node, view }: Subject): Finding | undefined {
  const drift = describeDrift(node);
  if (!drift) return undefined;
  return {
    reason: 'Drifted',
    state: [sentence(`It ${drift}`)],
    next: [
      view.policy.drift?.repair
        ? 'Its agent repairs drift unless the node is on hold. If this lasts, find the program that keeps rewriting the path.'
        : "To keep the change, put it in a MachineConfig. To have it undone, set drift.repair: true in the pool's RolloutPolicy.",
      `To see what a path should hold: hostkeel explain file PATH --pool ${view.name} --node ${node.name}`,
    ],
  };
}

function unmet({ node }: Subject): Finding | undefined {
  const { unmet: texts = [] } = node.observed ?? {};
  if (texts.length === 0) return undefined;
  return {
    reason: 'PartlyApplied',
    state: texts.map((text) => sentence(`Part of its config is not in effect: ${text}`)),
    next: ['Stop what uses a blocked module, or reboot the node.'],
  };
}

function stuckSentinel({ node }: Subject): Finding | undefined {
  const { status, message = '' } = stuckCondition([node]);
  if (!status) return undefined;
  return {
    reason: 'SentinelStuck',
    state: [sentence(message)],
    next: ['Remove that file on the node, and keep the sentinel under /run.'],
  };
}

function pinned({ view: { name, pool } }: Subject): Finding | undefined {
  const pin = pinOf(pool);
  if (!pin) return undefined;
  const cause = pin.cause ? `, because ${pin.cause}` : '';
  return {
    reason: 'Pinned',
    state: [sentence(`Pool ${name} is pinned to ${pin.config} in place of ${pin.from}${cause}`)],
    next: [
      `To end the pin, change the pool's MachineConfigs, or try them again: hostkeel rollout retry ${name}`,
    ],
  };
}

function unrendered({ view: { name, pool } }: Subject): Finding | undefined {
  const condition = findCondition(pool, 'RenderDegraded');
  if (condition?.status !== 'True') return undefined;
  return {
    reason: 'RenderDegraded',
    state: [
      sentence(
        `The latest MachineConfigs of pool ${name} cannot be rendered, so no node gets them: ${condition.message ?? ''}`,
      ),
    ],
    next: ['Correct what the message names. The pool keeps its last good target meanwhile.'],
  };
}
