import { NodeAnnotation, shorten } from '@hostkeel/api';
import { printable, reboots } from '@hostkeel/host-model';
import { asReason, edit, type NodePatch, withBasis } from './node-patch.js';
import { isDegraded, type NodeView, type Observed, openUpdate } from './node.js';
import { withoutRequest } from './reboot-notes.js';
import { end, giveBack, refuse, startSequel } from './transitions.js';
import { agentClaim, type Update } from './update.js';

// What each of an agent's reports does to its Node. Undefined means that there is nothing to write.

// Every watcher of Nodes receives the annotation, so it stays small.
const MAX_DRIFT_LISTED = 10;
const MAX_DRIFT_TEXT = 200;

const DISOWNED = { installation: null, currentConfig: null, desiredConfig: null, update: null };

/** What a host has recorded. Both are empty if Hostkeel has never changed it. */
export interface HostRecord {
  config: string;
  installation: string;
  basis?: string;
}

/** Names the update that a report is about, as the agent last saw it. */
export interface UpdateReference {
  claim: string;
  revision: number;
}

export function adoptionOf(node: NodeView, installation: string): 'done' | 'withheld' | 'pending' {
  if (node.installation === installation) return 'done';
  return node.reason === foreignHostReason(node) && !node.adoptRequested ? 'withheld' : 'pending';
}

function foreignHostReason({ name }: NodeView): string {
  return `its host was configured by another installation of Hostkeel or by "hostkeel apply", and is left alone; to replace that config with the pool's, run: kubectl annotate node ${name} ${NodeAnnotation.adopt}=true`;
}

/** Adopts a node, and afterwards keeps the Node in step with the host, which knows best what it runs. */
export function onIdle(
  node: NodeView,
  host: HostRecord,
  installation: string,
  unnotedRequest?: string,
): NodePatch | undefined {
  const ours = host.installation === installation;
  const config = (ours && host.config) || null;
  const basis = withBasis(node, ours ? host.basis : undefined);
  const adoption = adoptionOf(node, installation);
  const foreign = host.installation !== '' && !ours;
  const withheld = {
    ...giveBack(node),
    ...DISOWNED,
    state: 'Unreconcilable',
    reason: foreignHostReason(node),
  } as const;
  if (adoption === 'done') {
    // It had our config, so someone has taken it over since.
    if (foreign && node.current) return edit(node, withheld);
    if (openUpdate(node) || ((node.current ?? null) === config && !('basis' in basis))) return undefined;
    return edit(node, {
      currentConfig: config,
      ...basis,
      ...(!isDegraded(node) && { desiredConfig: config }),
    });
  }
  if (foreign && !node.adoptRequested) return adoption === 'withheld' ? undefined : edit(node, withheld);
  return edit(node, {
    ...giveBack(node),
    installation,
    adopt: null,
    ...withoutRequest(node, unnotedRequest),
    currentConfig: config,
    ...basis,
    desiredConfig: config,
    state: 'Done',
    reason: '',
    update: null,
  });
}

export function referencedUpdate(node: NodeView, { claim, revision }: UpdateReference): Update | undefined {
  const update = openUpdate(node);
  return update && agentClaim(update) === claim && update.revision === revision ? update : undefined;
}

/** The host is untouched, so any grant is taken back. */
export function onRefused(node: NodeView, update: Update, text: string): NodePatch | undefined {
  const reason = asReason(text);
  return isDegraded(node) && node.reason === reason ? undefined : refuse(node, update, reason);
}

/** Neither a lack of contact nor an agent's death need be the config's fault, so after those it gets a second try. */
export function onEnded(
  node: NodeView,
  claim: string,
  ending: 'Committed' | 'RolledBack' | 'Unconfirmed' | 'Interrupted',
  now: Date,
  reason = '',
): NodePatch | undefined {
  const update = openUpdate(node);
  if (!update || agentClaim(update) !== claim) return undefined;
  const phase = ending === 'Interrupted' ? 'Unconfirmed' : ending;
  const asks = node.reboots?.sentinel !== undefined && !node.reboots.sentinel.survived;
  const onlyDrained = update.drain?.done && !reboots(update.disruption?.actions ?? []);
  if (phase === 'Committed' && asks && onlyDrained && !update.sequel) return startSequel(node, update, now);
  // No action has run, so a reboot that was asked for is still owed.
  const reached: Update = ending === 'Interrupted' ? { ...update, phase: 'Assigned' } : update;
  return phase === 'Unconfirmed' && update.secondTry
    ? end(node, update, 'RolledBack', now, asReason(`twice, ${reason}`))
    : end(node, reached, phase, now, asReason(reason));
}

export function onObserved(
  node: NodeView,
  { drift, driftCount, held, unmet = [] }: Observed,
): NodePatch | undefined {
  const clip = (text: string): string => shorten(printable(text), MAX_DRIFT_TEXT);
  const listed = drift
    .slice(0, MAX_DRIFT_LISTED)
    .map(({ path, problem }) => ({ path: clip(path), problem: clip(problem) }));
  const sentences = unmet.length > 0 ? unmet.slice(0, MAX_DRIFT_LISTED).map(clip) : undefined;
  const observed =
    held || driftCount > 0 || sentences
      ? JSON.stringify({ drift: listed, driftCount, held, unmet: sentences })
      : undefined;
  return observed === JSON.stringify(node.observed) ? undefined : edit(node, { observed: observed ?? null });
}
