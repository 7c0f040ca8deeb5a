import { Buffer } from 'node:buffer';
import { type AnswerGroup, shorten } from '@hostkeel/api';
import { type Action, type Change, hidePasswords } from '@hostkeel/host-model';
import { digestOf } from '@hostkeel/render';
import { adoptionOf } from '../node-report.js';
import { isHeld, type NodeView, openUpdate } from '../node.js';

const MAX_CHANGES = 200;
const MAX_WARNINGS = 10;
const MAX_NAME_LENGTH = 256;
const MAX_MESSAGE_LENGTH = 2048;
/** With 5,000 names and the largest config, the object then stays under etcd's 1.5 MiB. */
const MAX_DETAIL_BYTES = 256 * 1024;
const MAX_GROUP_BYTES = MAX_DETAIL_BYTES / 4;

/** What a node says to a NodePlan, or what is said for it. */
export type NodeAnswer = Omit<AnswerGroup, 'nodes'>;

const EXCUSES = {
  Busy: 'an update is under way; ask again when it has ended',
  Held: 'the node is on hold',
  LeftAlone: 'another installation or "hostkeel apply" configured the host',
  NoAgent: 'no agent is connected; check the pod of node-agent',
  OldAgent: 'the agent is of an earlier release; upgrade it',
  NewerAgent: 'policy-service does not understand the answer; upgrade it',
  NotInPool: 'the node is not in the pool now, so it may not see its config',
  ImageNotBuilt: 'the change needs an image that has not been built yet',
  TimedOut: 'the time was up',
};
export type Excuse = keyof typeof EXCUSES;

/** `whole` is what tells it from other answers, where that is more than is kept. */
function identified(answer: Omit<NodeAnswer, 'id'>, whole: unknown = answer): NodeAnswer {
  return { id: digestOf(whole).slice(0, 16), ...answer };
}

export function unanswered(reason: Excuse): NodeAnswer {
  return identified({ outcome: 'Unanswered', reason, message: EXCUSES[reason] });
}

/** The node's own name is taken out, so that nodes with the same trouble are one group. */
export function refusedAnswer(node: string, reason: string): NodeAnswer {
  const message = hidePasswords(reason).replace(/[\w.-]+/g, (word) => (word === node ? 'NODE' : word));
  return identified({ outcome: 'Refused', message: shorten(message, MAX_MESSAGE_LENGTH) }, [message]);
}

export function preparedAnswer(
  changes: readonly Change[],
  { drain, actions, mayReboot }: { drain: boolean; actions: Action[]; mayReboot?: boolean },
  { assumed: paths = [], warnings: given = [] }: { assumed?: string[]; warnings?: string[] } = {},
): NodeAnswer {
  const assumed = new Set(paths);
  const warnings = given
    .slice(0, MAX_WARNINGS)
    .map((each) => shorten(hidePasswords(each), MAX_MESSAGE_LENGTH));
  const all = changes
    .toSorted((a, b) => (`${a.kind} ${a.name}` < `${b.kind} ${b.name}` ? -1 : 1))
    .map(({ kind, name, change, drift }) => ({
      kind,
      // A kernel argument's name holds its value, and whoever may list NodePlans reads it.
      name: hidePasswords(name),
      change,
      ...(drift && { drift }),
      ...(kind === 'file' && assumed.has(name) && { assumed: true }),
    }));
  const listed = all
    .slice(0, MAX_CHANGES)
    .map((each) => ({ ...each, name: shorten(each.name, MAX_NAME_LENGTH) }));
  const more = all.length > MAX_CHANGES && { moreChanges: all.length - MAX_CHANGES };
  return identified(
    {
      outcome: 'Prepared',
      drain,
      actions,
      ...(mayReboot && { mayReboot }),
      changes: listed,
      ...more,
      ...(warnings.length > 0 && { warnings }),
    },
    [all, drain, actions, warnings],
  );
}

/** Why a node is not to be asked. */
export function excuseOf(node: NodeView, installation: string): Excuse | undefined {
  if (isHeld(node)) return 'Held';
  if (openUpdate(node)) return 'Busy';
  if (adoptionOf(node, installation) === 'withheld') return 'LeftAlone';
  return node.silentSince ? 'NoAgent' : undefined;
}

/** Adds each node to the group of its answer. Once the room for details is used up, only the cost is kept. */
export function withAnswers(
  groups: readonly AnswerGroup[],
  answers: Iterable<readonly [node: string, answer: NodeAnswer]>,
): AnswerGroup[] {
  const byId = new Map(groups.map((group) => [group.id, { ...group, nodes: [...group.nodes] }]));
  let used = groups.reduce((sum, group) => sum + detailBytes(group), 0);
  for (const [node, given] of answers) {
    const fits = (): boolean => detailBytes(given) <= Math.min(MAX_GROUP_BYTES, MAX_DETAIL_BYTES - used);
    const answer = byId.has(given.id) || given.outcome === 'Unanswered' || fits() ? given : summary(given);
    const group = byId.get(answer.id) ?? { ...answer, nodes: [] };
    if (group.nodes.length === 0) used += detailBytes(group);
    group.nodes.push(node);
    byId.set(group.id, group);
  }
  return [...byId.values()];
}

function detailBytes(answer: NodeAnswer): number {
  // The API server stores each of these characters as six.
  return Buffer.byteLength(JSON.stringify({ ...answer, nodes: [] }).replace(/[<>&\u2028\u2029]/g, '\\u0000'));
}

function summary({ outcome, drain, actions, mayReboot }: NodeAnswer): NodeAnswer {
  const cost = actions && {
    drain,
    ...(mayReboot && { mayReboot }),
    actions: actions.filter(({ type }) => type === 'Reboot').slice(0, 1),
  };
  return identified({ outcome, ...cost, mixed: true });
}
