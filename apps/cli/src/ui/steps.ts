import type { Step } from '@hostkeel/overview';
import { isDegraded, type NodeView, openUpdate } from '@hostkeel/rollout';

/** The steps that the node's latest update has reached. Each ends where the next begins. */
export function stepsOf(node: NodeView): Step[] {
  const { started, drain, granted, ended, phase } = node.update ?? {};
  if (!started) return [];
  // An update that an earlier release has granted lacks the time of that.
  const applied =
    granted ?? (phase === 'Granted' || phase === 'Committed' ? (drain?.started ?? started) : undefined);
  const starts = [
    ['prepare', started],
    ['drain', drain?.started],
    ['apply', applied],
  ] as const;
  const reached = starts.flatMap(([name, time]) => (time ? { name, started: time } : []));
  return reached.map((step, index) => {
    const next = reached[index + 1];
    return next
      ? { ...step, outcome: 'done', ended: next.started }
      : { ...step, outcome: outcomeOf(node), ended };
  });
}

function outcomeOf(node: NodeView): Step['outcome'] {
  const phase = node.update?.phase;
  if (phase === 'Committed') return 'done';
  if (phase === 'RolledBack' || phase === 'Unconfirmed' || isDegraded(node)) return 'failed';
  return openUpdate(node) ? 'running' : 'stopped';
}
