import { NodeAnnotation } from '@hostkeel/api';
import type { NodeView } from '../node.js';

// A command ends its sentence, with no full stop, so that it can be copied.

export const NOTHING = 'Nothing is needed.';

export function sentence(text: string): string {
  return /[.!?]$/.test(text) || /\b(hostkeel|kubectl) [^.;"]*(\.\S+)?$/.test(text) ? text : `${text}.`;
}

function agentPods(node: string): string {
  return `kubectl -n hostkeel get pods -l app.kubernetes.io/component=node-agent --field-selector spec.nodeName=${node}`;
}

export function findAgent({ name }: NodeView): string {
  return `Check that the node has a running agent: ${agentPods(name)}`;
}

export function readAgentLog({ name }: NodeView, lead = "Read its agent's log"): string {
  return `${lead}: kubectl -n hostkeel logs $(${agentPods(name)} -o name)`;
}

export function endHold({ name, hold, observed }: NodeView): string[] {
  return [
    ...(hold === undefined
      ? []
      : [`When the work is done, end the hold: kubectl annotate node ${name} ${NodeAnnotation.hold}-`]),
    ...(observed?.held && hold === undefined
      ? ['When the work is done, end the hold on the node itself: rm /run/hostkeel/hold']
      : []),
  ];
}

/** What ends a wait, by the reason that the pool's status would give for it. */
export function adviceOnWait(reason: string, pool: string): string[] {
  const status = `hostkeel status ${pool}`;
  switch (reason) {
    case 'Paused':
      return [`Let the pool go on: hostkeel rollout resume ${pool}`];
    case 'NewRelease':
      return [
        `Review what the upgrade changes: hostkeel plan --pool ${pool}`,
        `Then allow it: hostkeel rollout approve ${pool}`,
      ];
    case 'AwaitingApproval':
    case 'MaxDisruption':
      return [`Review the change, and allow it: hostkeel rollout approve ${pool}`];
    case 'OutsideWindow':
    case 'Canary':
    case 'Soaking':
      return [`Wait, or go past windows and soak times: hostkeel rollout expedite ${pool}`];
    case 'CanaryUnhealthy':
      return [`Look at the named node. If the change is at fault, go back: hostkeel rollout undo ${pool}`];
    case 'WorkloadsNotReady':
      return ['Find out why the named workload lacks replicas. The pool goes on once it has them.'];
    case 'Prometheus':
    case 'PrometheusFailed':
      return [
        'Clear what the query found, or mend the query or its URL: kubectl get rolloutpolicies -o yaml',
      ];
    case 'NodesUnavailable':
      return ['Bring back the named nodes, or raise maxUnavailable.'];
    case 'Building':
      return [`${NOTHING} To follow the build: kubectl get machineosbuilds`];
    case 'BuildFailed':
      return ['See why the build failed: kubectl describe machineosbuilds'];
    case 'InvalidPolicy':
    case 'SeveralPolicies':
      return ['Correct the policy: kubectl describe rolloutpolicies'];
    case 'InvalidMaxUnavailable':
      return [`Correct the pool: kubectl edit machineconfigpool ${pool}`];
    case 'EarlierPool':
      return [`${NOTHING} To see what the earlier pool waits for: hostkeel status`];
    case 'Budget':
    case 'Topology':
    case 'Settling':
    case 'Updating':
      return [`${NOTHING} To follow the rollout: ${status} --watch`];
    default:
      return [
        `A gate of the pool's RolloutPolicy holds it. Clear what it names, and follow: ${status} --watch`,
      ];
  }
}
