import type { BuildRow, NodeState, PoolRow, Step } from '@hostkeel/overview';
import type { Look } from './icon.js';

export const NODE_LOOKS: Record<NodeState, Look> = {
  failed: { tone: 'bad', shape: 'cross', label: 'Failed' },
  draining: { tone: 'warn', shape: 'out', label: 'Draining' },
  updating: { tone: 'busy', shape: 'up', label: 'Updating' },
  away: { tone: 'warn', shape: 'slash', label: 'Unavailable' },
  held: { tone: 'warn', shape: 'pause', label: 'Held' },
  waiting: { tone: 'quiet', shape: 'ring', label: 'Waiting' },
  drifted: { tone: 'warn', shape: 'unequal', label: 'Drifted' },
  updated: { tone: 'good', shape: 'check', label: 'Updated' },
  unmanaged: { tone: 'quiet', shape: 'dash', label: 'In no pool' },
};

export function poolLook({ stalled, ready, paused, reason }: PoolRow): Look {
  if (stalled) return { tone: 'bad', shape: 'cross', label: 'Stalled' };
  if (paused) return { tone: 'warn', shape: 'pause', label: 'Paused' };
  if (ready) return NODE_LOOKS.updated;
  return reason === 'Updating' || reason === 'Draining' ? NODE_LOOKS.updating : NODE_LOOKS.waiting;
}

export const STEP_NAMES: Record<Step['name'], string> = {
  prepare: 'Prepare',
  drain: 'Drain',
  apply: 'Apply',
};

export const STEP_LOOKS: Record<Step['outcome'], Look> = {
  running: { ...NODE_LOOKS.updating, label: 'Running' },
  done: { ...NODE_LOOKS.updated, label: 'Done' },
  failed: NODE_LOOKS.failed,
  stopped: { tone: 'quiet', shape: 'dash', label: 'Called off' },
};

export function buildLook({ state }: BuildRow): Look {
  const { waiting, updating, updated, away, failed } = NODE_LOOKS;
  const looks = {
    Waiting: waiting,
    Prepared: waiting,
    Building: updating,
    Succeeded: updated,
    Interrupted: away,
    Failed: failed,
  };
  return { ...looks[state], label: state };
}
