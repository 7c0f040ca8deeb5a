import { NodeAnnotation, shorten } from '@hostkeel/api';
import { printable, reboots } from '@hostkeel/host-model';
import { type NodeView, openUpdate } from './node.js';
import { list } from './words.js';

// Each function completes a sentence that starts with the node's name.

const SLOW_ANSWER_MS = 60_000;

export function describeUpdate(node: NodeView, now: Date): string | undefined {
  const update = openUpdate(node);
  if (!update) return undefined;
  if (update.reboot?.alone && update.phase === 'Granted' && !describeHold(node))
    return `is rebooting${node.unhealthy ? `, and ${node.unhealthy}` : ''}`;
  const name = update.reboot?.alone ? 'its reboot' : update.config;
  const config = update.secondTry ? `${update.config} (a second try)` : name;
  const hold = describeHold(node);
  if (hold) return `${hold}, part-way to ${config}`;
  switch (update.phase) {
    case 'Assigned':
      return update.started && now.getTime() - Date.parse(update.started) > SLOW_ANSWER_MS
        ? `was given ${config} at ${update.started} and has not answered: check that its agent runs and reaches both services`
        : `is preparing ${config}`;
    case 'Draining': {
      const { done, overdue, started = '', waiting } = update.drain ?? {};
      if (done) return 'is drained, and waits for its agent to go on';
      return `${overdue ? `has been draining since ${started}, past its timeout` : 'is draining'}${waiting ? `: ${waiting}` : ''}`;
    }
    default: {
      const rebooting = reboots(update.disruption?.actions ?? []) ? ' and rebooting' : '';
      const upgrading = update.disruption?.mayReboot ? ' and upgrading packages, which may reboot it' : '';
      return `is applying ${config}${rebooting}${upgrading}${node.unhealthy ? `, and ${node.unhealthy}` : ''}`;
    }
  }
}

export function describeFailure({ update, state, reason, desired }: NodeView): string {
  if (!desired || !update) return `is not managed: ${reason}`;
  if (update.reboot?.alone)
    return `${state === 'Unreconcilable' ? 'refused' : 'failed'} its reboot: ${reason}. To go on, mend the host and run "hostkeel rollout retry"`;
  const undrained = update.drain && !update.drain.done;
  return `${state === 'Unreconcilable' ? 'refused' : undrained ? 'did not take' : 'rolled back'} ${desired}: ${reason}`;
}

export function describeHold({ hold, observed }: NodeView): string | undefined {
  if (hold === undefined) return observed?.held ? 'is on hold by the file /run/hostkeel/hold' : undefined;
  const why = hold === '' || hold === 'true' ? '' : ` (${shorten(printable(hold), 200)})`;
  return `is on hold by the annotation ${NodeAnnotation.hold}${why}`;
}

export function describeDrift({ observed }: NodeView): string | undefined {
  const { drift = [], driftCount = 0 } = observed ?? {};
  const listed = drift.slice(0, 3).map(({ path, problem }) => `${path} ${problem}`);
  const more = driftCount > listed.length ? [`and ${driftCount - listed.length} more`] : [];
  return driftCount > 0 ? `has drifted: ${[...listed, ...more].join(', ')}` : undefined;
}

const MAX_UNMET_NODES = 10;

/** Nodes of a pool mostly lack the same thing, so each thing is said once, with its nodes. */
export function describeUnmet(nodes: readonly NodeView[]): string {
  const names = new Map<string, string[]>();
  for (const { name, observed } of nodes) {
    for (const text of observed?.unmet ?? []) {
      if (!names.get(text)?.push(name)) names.set(text, [name]);
    }
  }
  const firsts = (all: string[]): string =>
    all.sort().slice(0, MAX_UNMET_NODES).join(', ') +
    (all.length > MAX_UNMET_NODES ? ` and ${all.length - MAX_UNMET_NODES} more` : '');
  return list([...names].map(([text, on]) => `${text} (on ${firsts(on)})`));
}
