import type { Disruption } from '@hostkeel/disruption';
import { findCondition, type Happening, type MachineConfigPool } from '@hostkeel/api';
import { type Action, plural, reboots } from '@hostkeel/host-model';
import { isDegraded, isHeld, type NodeView, openUpdate } from './node.js';

// The events that one write amounts to. More people can read events than pools and Nodes, so a message never
// repeats what a host, a gate or a config has said. It names the object that does.

/** A pool passes through these between any two nodes. */
const ROUTINE_WAITS = [
  'Updating',
  'Draining',
  'Rendering',
  'Settling',
  'Budget',
  'Topology',
  'WorkloadsNotReady',
  'NodesUnavailable',
  'AwaitingAgent',
];

const normal = (reason: string, message: string): Happening => ({ reason, message });
const warning = (reason: string, message: string): Happening => ({ reason, message, warning: true });

/** A change with no drain has no events of its own on a node, unless it fails. */
export function nodeHappenings(before: NodeView, after: NodeView): Happening[] {
  const see = `See: kubectl describe machineconfignode ${after.name}`;
  const drifted = ({ observed }: NodeView): boolean => Boolean(observed?.driftCount);
  const silent = ({ silentSince }: NodeView): boolean => silentSince !== undefined;
  const turn = (holds: (node: NodeView) => boolean, on: Happening, off?: Happening): Happening[] =>
    holds(before) === holds(after) ? [] : [(holds(after) ? on : off) ?? []].flat();
  return [
    ...(after.update?.disruption?.drain || before.update?.cordoned ? steps(before, after, see) : []),
    ...turn(isDegraded, failure(after, see)),
    ...turn(
      ({ update }) => update?.phase === 'Unconfirmed',
      warning(
        'UpdateUnconfirmed',
        `Undid the update before it was confirmed, and will try once more. ${see}`,
      ),
    ),
    ...turn(
      drifted,
      warning('ConfigDriftDetected', `The host differs from its config. ${see}`),
      normal('ConfigDriftResolved', 'The host matches its config again'),
    ),
    ...turn(
      ({ reboots }) => reboots?.sentinel !== undefined && !reboots.sentinel.survived,
      normal('RebootRequired', 'The host asks for a reboot'),
    ),
    ...turn(
      ({ reboots }) => reboots?.sentinel?.survived === true,
      warning('SentinelStuck', `The sentinel file has survived the reboot. ${see}`),
    ),
    ...turn(isHeld, normal('Held', 'The node is on hold'), normal('Released', 'The hold has ended')),
    ...turn(silent, warning('AgentSilent', 'The node is Ready, but its agent does not reach policy-service')),
  ];
}

function failure({ update, state, desired }: NodeView, see: string): Happening {
  if (!update) return warning('FailedToReconcile', `Something else has configured the host. ${see}`);
  const config = desired ?? update.config;
  if (update.reboot?.alone)
    return warning('RebootFailed', `The reboot that was asked for has failed. ${see}`);
  if (state === 'Unreconcilable') return warning('FailedToReconcile', `Refused ${config}. ${see}`);
  return update.drain && !update.drain.done
    ? warning('FailedToDrain', `Gave up the drain for ${config}. ${see}`)
    : warning('RolledBack', `Rolled back ${config}. ${see}`);
}

function steps(before: NodeView, after: NodeView, see: string): Happening[] {
  const { update } = after;
  if (!update) return [];
  const earlier = before.update?.claim === update.claim ? before.update : undefined;
  const { phase, drain, disruption } = update;
  const alone = update.reboot?.alone === true;
  const config = alone ? 'the reboot' : update.config;
  const entered = earlier?.phase === phase ? undefined : phase;
  return [
    !before.cordoned && after.cordoned && normal('Cordon', `Cordoned for ${config}`),
    drain && !earlier?.drain && normal('Drain', `Draining for ${config}`),
    drain?.overdue &&
      !earlier?.drain?.overdue &&
      warning('DrainFailed', `The drain is past its timeout, and goes on. ${see}`),
    drain?.done && !earlier?.drain?.done && normal('Drained', 'Every pod that has to leave has left'),
    entered === 'Granted' &&
      (alone ? normal('Reboot', 'Rebooting, as was asked for') : applying(config, disruption)),
    entered === 'Committed' && normal('NodeDone', `Committed ${config}`),
    entered === 'Cancelled' && openUpdate(before) && normal('UpdateCancelled', `No longer takes ${config}`),
    before.cordoned && !after.cordoned && normal('Uncordon', 'Back in service'),
  ].filter((each) => typeof each === 'object');
}

function applying(config: string, { actions = [], mayReboot }: Partial<Disruption> = {}): Happening {
  const has = (type: Action['type']): boolean => actions.some((action) => action.type === type);
  if (reboots(actions)) return normal('Reboot', `Applying ${config}, and rebooting`);
  if (mayReboot)
    return normal('Upgrade', `Applying ${config}, upgrading packages, and rebooting if the host asks`);
  if (has('Restart')) return normal('ServiceRestart', `Applying ${config}, and restarting services`);
  return has('Reload') || has('DaemonReload')
    ? normal('ServiceReload', `Applying ${config}, and reloading services`)
    : normal('SkipReboot', `Applying ${config}, with no reboot`);
}

/** For a write of the pool's status. */
export function poolHappenings(before: MachineConfigPool, after: MachineConfigPool): Happening[] {
  const see = `See: kubectl describe machineconfigpool ${after.metadata.name}`;
  const [earlier, latest] = [before, after].map(({ status }) => status?.history?.[0]);
  if (!latest) return [];
  const { config } = latest;
  const nodes = plural(after.status?.machineCount ?? 0, 'node');
  const begun = config !== earlier?.config;
  const newReason = (type: string): string | undefined => {
    const [was, is] = [before, after].map((pool) => findCondition(pool, type));
    const known = was?.status === 'True' && was.reason === is?.reason;
    return is?.status === 'True' && !known ? is.reason : undefined;
  };
  const [stall, wait] = [newReason('Stalled'), newReason('Reconciling')];
  const [owed, owing] = [before, after].map(({ status }) => status?.reboots?.pending ?? 0);
  return [
    !owed && Boolean(owing) && normal('RebootPending', `${plural(owing ?? 0, 'node')} to reboot. ${see}`),
    Boolean(owed) && !owing && normal('RebootsEnded', 'No node waits for a reboot any more'),
    newReason('Pinned') && normal('Pinned', `Going back to ${config}. ${see}`),
    begun && normal('Updating', `The target of ${nodes} is now ${config}`),
    wait && !ROUTINE_WAITS.includes(wait) && normal('Waiting', `The rollout waits: ${wait}. ${see}`),
    latest.result === 'Completed' &&
      (begun || earlier.result !== 'Completed') &&
      normal('Completed', `The pool is on ${config}`),
    stall && warning('Stalled', `The pool is stalled: ${stall}. ${see}`),
  ].filter((each) => typeof each === 'object');
}
