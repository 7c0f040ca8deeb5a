import {
  type ConditionUpdate,
  type MachineConfigNode,
  type MachineConfigNodeStatus,
  NOT_YET_SET,
  setConditions,
  type Standing,
  standingConditions,
} from '@hostkeel/api';
import { reboots } from '@hostkeel/host-model';
import { describeDrift, describeHold, describeUnmet, describeUpdate } from './node-words.js';
import { isDegraded, isOn, type NodeView, openUpdate } from './node.js';
import { waitingSince } from './reboot-record.js';
import { describePendingReboot, stuckCondition } from './reboot-status.js';

/** A condition that is true while there is something to say. */
export function notice(
  type: 'Drifted' | 'PartlyApplied' | 'Held' | 'Skipped' | 'Pinned',
  message: string | undefined,
): ConditionUpdate {
  return { type, status: Boolean(message), reason: message ? type : `Not${type}`, message };
}

/** The node is in an update that has neither cordoned it nor failed. */
export function isUneventful(node: NodeView): boolean {
  return openUpdate(node) !== undefined && !node.cordoned && !isDegraded(node);
}

export function machineConfigNodeSpec(node: NodeView, pool: string): MachineConfigNode['spec'] {
  return {
    node: { name: node.name },
    pool: { name: pool },
    configVersion: { desired: node.desired ?? NOT_YET_SET },
  };
}

/** The steps of the latest update stay on show until the next one starts. */
export function machineConfigNodeStatus(
  node: NodeView,
  report: MachineConfigNode,
  now: Date,
): MachineConfigNodeStatus {
  const standing = standingOf(node, now);
  const named = (text: string | undefined): string | undefined => text && `${node.name} ${text}`;
  return {
    observedGeneration: report.metadata.generation,
    configVersion: { current: node.current, desired: node.desired ?? NOT_YET_SET },
    drift: node.observed?.driftCount ? node.observed.drift : undefined,
    unmet: node.observed?.unmet,
    lastError: lastError(node, report, now),
    conditions: setConditions(
      report.status?.conditions,
      [
        { ...standing, type: 'Updated', status: standing.kind === 'done' },
        ...steps(node),
        isDegraded(node)
          ? { ...standing, type: 'NodeDegraded', status: true }
          : { type: 'NodeDegraded', status: false, reason: 'NotDegraded' },
        notice('Drifted', named(describeDrift(node))),
        notice('PartlyApplied', describeUnmet([node])),
        notice('Held', named(describeHold(node))),
        stuckCondition([node]),
        {
          type: 'AgentSilent',
          status: node.silentSince ? true : undefined,
          reason: 'AgentSilent',
          message: named(
            `is Ready, but its agent has not reached policy-service since ${node.silentSince ?? ''}`,
          ),
        },
        ...standingConditions(standing),
      ],
      now,
    ),
  };
}

function lastError(
  node: NodeView,
  report: MachineConfigNode,
  now: Date,
): MachineConfigNodeStatus['lastError'] {
  const known = report.status?.lastError;
  if (!node.reason) return known;
  const { config, ended } = node.update ?? {};
  // A refusal does not end the update, so the Node has no time for it.
  const same = known?.message === node.reason && known.config === config;
  return { time: ended ?? (same ? known.time : now.toISOString()), config, message: node.reason };
}

function standingOf(node: NodeView, now: Date): Standing {
  const { name, current, state = '', reason } = node;
  if (isDegraded(node)) return { kind: 'stalled', reason: state, message: reason };
  if (openUpdate(node))
    return { kind: 'waiting', reason: 'Updating', message: `${name} ${describeUpdate(node, now) ?? ''}` };
  const since = waitingSince(node.reboots);
  if (since && isOn(node, current)) {
    const message = `${name} ${describePendingReboot(node)}, and has waited since ${since}; its pool's status says why`;
    return { kind: 'waiting', reason: 'RebootPending', message };
  }
  if (current && isOn(node, current))
    return { kind: 'done', reason: 'Updated', message: `${name} runs ${current}` };
  return node.installation
    ? {
        kind: 'waiting',
        reason: 'AwaitingTurn',
        message: `${name} waits for ${node.outdated ? 'its config under its new labels or addresses' : 'its first config'}; its pool's status says why`,
      }
    : { kind: 'waiting', reason: 'AwaitingAgent', message: `${name} has no agent that has reported` };
}

function steps({ update }: NodeView): ConditionUpdate[] {
  const { phase, disruption, drain, cordoned = false } = update ?? {};
  const committed = phase === 'Committed';
  const executed = phase === 'Granted' ? 'Unknown' : committed;
  const rebooted = reboots(disruption?.actions ?? []);
  const open = phase === 'Draining' || phase === 'Granted';
  const statuses: Record<string, boolean | 'Unknown'> = {
    UpdatePrepared: phase === 'Assigned' ? 'Unknown' : disruption !== undefined && phase !== 'Cancelled',
    UpdateExecuted: open ? 'Unknown' : committed,
    Cordoned: cordoned,
    Drained: drain?.done ?? (phase === 'Draining' && 'Unknown'),
    AppliedFilesAndOS: executed,
    UpdatePostActionComplete: !rebooted && executed,
    RebootedNode: disruption?.mayReboot ? phase === 'Granted' && 'Unknown' : rebooted && executed,
    Resumed: committed,
    UpdateComplete: committed,
    Uncordoned: cordoned && !open,
  };
  return Object.entries(statuses).map(([type, status]) => ({
    type,
    status,
    reason: status === 'Unknown' ? 'InProgress' : status ? type : 'NotYetOccurred',
  }));
}
