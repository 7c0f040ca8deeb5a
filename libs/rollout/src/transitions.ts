import { type Slot, TaintKey } from '@hostkeel/api';
import { levelOf } from '@hostkeel/disruption';
import { reboots } from '@hostkeel/host-model';
import {
  edit,
  type NodeEdit,
  type NodePatch,
  withBasis,
  withoutTaint,
  withUpdateTaint,
} from './node-patch.js';
import { type NodeView, openUpdate, SHIELDS } from './node.js';
import { hasWantedConfig, order, type PoolView, provenConfig } from './pool-view.js';
import { withRebootAction } from './reboot-merge.js';
import { withReboot } from './reboot-notes.js';
import { rebootWish } from './reboot-wish.js';
import type { EndedPhase, Update } from './update.js';

/** Carries over what the next decision needs of the last update, which this one replaces. */
function newUpdate({ update: last }: NodeView, { claim, config }: Slot, ledger: string): Update {
  const undoneOnce =
    last?.phase === 'Unconfirmed' ||
    (['Cancelled', 'Deferred'].includes(last?.phase ?? '') && last?.secondTry);
  const secondTry = (last?.config === config && !last.reboot?.alone && undoneOnce) || undefined;
  return {
    claim,
    ledger,
    config,
    phase: 'Assigned',
    revision: 0,
    secondTry,
    base: last?.base,
    previous: last?.previous,
    committed: last?.committed,
    token: last?.token,
    joining: last?.joining,
  };
}

export function assign(view: PoolView, node: NodeView, slot: Slot, ledger: string): NodePatch {
  const update = newUpdate(node, slot, ledger);
  const proven = provenConfig(view);
  const wish = slot.reboot ? rebootWish(view, node) : undefined;
  return edit(node, {
    ...withoutTaint(node, TaintKey.updateInProgress),
    update: {
      ...update,
      started: view.now.toISOString(),
      base: slot.config !== proven || update.base === proven ? proven : undefined,
      rules: view.rules,
      token: order(view, 'retry'),
      joining: slot.budget === 'None' || undefined,
      reboot: wish && { ...wish, alone: hasWantedConfig(view, node) || undefined },
    },
    desiredConfig: slot.config,
    state: 'Working',
    reason: '',
  });
}

/** Marks a claim that never reached its node as ended, so that a slower replica cannot still assign it. */
export function discard(node: NodeView, slot: Slot, ledger: string): NodePatch {
  const joining = node.update ? node.update.joining : slot.budget === 'None' || undefined;
  return edit(node, { update: { ...newUpdate(node, slot, ledger), joining, phase: 'Cancelled' } });
}

/** Moves an update into a phase in which the node is disturbed, and tells the autoscalers to leave it alone. */
function occupy(node: NodeView, update: Update, fields: NodeEdit): NodePatch {
  const free = update.disruption && levelOf(update.disruption) === 'None';
  const added = free ? [] : SHIELDS.filter((key) => !node.shields.includes(key));
  const shields = [...new Set([...(update.shields ?? []), ...added])];
  return edit(node, {
    ...fields,
    update: { ...update, shields: shields.length > 0 ? shields : undefined },
    foreign: Object.fromEntries(added.map((key) => [key, 'true'])),
    state: 'Working',
    reason: '',
  });
}

/** Also puts back a cordon that someone has lifted during the drain. Pods may have landed, so it is not done. */
export function startDrain(node: NodeView, update: Update, now: Date): NodePatch {
  const drain = { started: now.toISOString(), ...update.drain, done: undefined };
  // Hostkeel's own pods tolerate the cordon, and would otherwise prefer this node to those that still wait.
  const fields = { cordon: true, ...withUpdateTaint(node) };
  return occupy(node, { ...update, phase: 'Draining', drain, cordoned: true, granted: undefined }, fields);
}

export function grant(node: NodeView, update: Update, now: Date): NodePatch {
  const granted = update.granted ?? now.toISOString();
  const rebooting = reboots(update.disruption?.actions ?? []);
  return occupy(
    node,
    { ...update, phase: 'Granted', granted },
    rebooting ? { postConfigAction: 'Rebooting' } : {},
  );
}

/** Lifts the cordon and the shields, but only those that Hostkeel placed. */
export function giveBack(node: NodeView): NodeEdit {
  const { cordoned, shields = [] } = openUpdate(node) ?? {};
  return {
    ...(cordoned && { cordon: false }),
    ...withoutTaint(node, TaintKey.updateInProgress),
    foreign: Object.fromEntries(shields.map((key) => [key, null])),
    postConfigAction: '',
  };
}

/** Returns an untouched node to service. It keeps its slot while its agent tries again. */
export function refuse(node: NodeView, update: Update, reason: string): NodePatch {
  const { disruption, basis, cordoned, shields, drain, granted, ...rest } = update;
  return edit(node, {
    ...giveBack(node),
    update: { ...rest, phase: 'Assigned' },
    state: 'Unreconcilable',
    reason,
  });
}

function arrivalOf(node: NodeView, update: Update, now: Date): Partial<Update> {
  // Having gone back, the node has nothing to go back to: the config that it left must pass the gates again.
  const left = update.config === node.current ? update.previous : node.current;
  const previous = update.config === update.previous ? undefined : left;
  // A reboot does not make a canary's config any newer.
  const committed = (update.reboot?.alone && update.committed) || now.toISOString();
  return { joining: undefined, basis: undefined, previous, committed };
}

/** Commits the config, and keeps the drained node for the reboot that its host has asked for meanwhile. */
export function startSequel(node: NodeView, update: Update, now: Date): NodePatch {
  return edit(node, {
    currentConfig: update.config,
    ...withBasis(node, update.basis),
    update: {
      ...update,
      ...arrivalOf(node, update, now),
      phase: 'Draining',
      revision: update.revision + 1,
      sequel: true,
      secondTry: undefined,
      disruption: withRebootAction({ actions: [] }),
      reboot: { sentinel: true, alone: true },
    },
  });
}

export function end(node: NodeView, update: Update, phase: EndedPhase, now: Date, reason = ''): NodePatch {
  const returned = giveBack(node);
  const admitted = withoutTaint({ ...node, taints: returned.taints ?? node.taints }, TaintKey.unconfigured);
  const result: NodeEdit =
    phase === 'Committed'
      ? { state: 'Done', currentConfig: update.config, ...withBasis(node, update.basis), ...admitted }
      : phase === 'RolledBack'
        ? { state: 'Degraded' }
        : { state: 'Done', desiredConfig: node.current ?? null };
  const ended = now.toISOString();
  const arrival = phase === 'Committed' && arrivalOf(node, update, now);
  // Contact is sought only after the reboot and the health check, so a lack of it leaves no reboot owing.
  const rebooted = update.phase === 'Granted' && (phase === 'Committed' || phase === 'Unconfirmed');
  return edit(node, {
    ...returned,
    ...result,
    ...(rebooted && withReboot(node, update, now)),
    update: { ...update, ...arrival, phase, ended },
    reason,
  });
}
