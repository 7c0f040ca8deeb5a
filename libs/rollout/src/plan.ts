import {
  isOlderVersion,
  pinOf,
  pinPatch,
  type PoolWait,
  type Slot,
  type SlotLedger,
  type Standing,
  TaintKey,
} from '@hostkeel/api';
import { clearedNodes, type Forecast, liveSlots, nextClaims } from './admission.js';
import { advance } from './advance.js';
import { edit, type NodePatch, withoutTaint, withUpdateTaint } from './node-patch.js';
import { describeFailure } from './node-words.js';
import { hasTaint, isDegraded, isOn, isUnconfigured, type NodeView, openUpdate } from './node.js';
import {
  adoptedMembers,
  type BudgetView,
  hasFailed,
  isHealed,
  needsUpdate,
  type PoolView,
  provenConfig,
  targetOf,
  wantedConfig,
} from './pool-view.js';
import { isWithdrawn } from './reboot-merge.js';
import { noteRequests } from './reboot-notes.js';
import { assign, discard, end } from './transitions.js';

/** Tainting a large pool must not hold up its first node. The rest follow in later steps. */
const TAINTS_PER_STEP = 100;
const NOTES_PER_STEP = 100;
/** The status finds these for itself. A copy in the ledger would outlive its cause for a moment. */
const SEEN_BY_STATUS = [
  'Paused',
  'NodeDegraded',
  'InvalidPolicy',
  'SeveralPolicies',
  'Building',
  'BuildFailed',
];

export interface RolloutInput {
  view: Omit<BudgetView, 'slots'>;
  /** Read from the API server after the nodes were, so that it knows every claim that they name. */
  ledger: SlotLedger['spec'];
  /** The resourceVersion that the view's nodes are current to. */
  nodesVersion: string;
  forecast: Forecast;
  newClaim: () => string;
}

type Patches = { node: string; patch: NodePatch }[];

export interface RolloutPlan {
  /** Written first, by compare-and-swap. If that loses, the patches must not be sent. */
  ledger?: SlotLedger['spec'];
  patches: Patches;
  /** Merge patches that take failed pools back to their last good config. */
  rollbacks: { pool: string; patch: object }[];
}

/**
 * One step of a rollout. The budget holds by two rules: a node is disturbed only while the ledger has its
 * claim, and a claim leaves the ledger only after the Node says that it has ended, or is gone.
 */
export function planRollout(input: RolloutInput): RolloutPlan | 'outdated' {
  const { ledger } = input;
  const { nodes } = input.view;
  // An older view could show a node as it was before its update, hiding a failure or a missing kubelet.
  if (isOlderVersion(input.nodesVersion, ledger.nodesVersion)) return 'outdated';

  const kept = ledger.slots.filter((slot) => !hasEnded(slot, nodes.get(slot.node)));
  const { claims, waits: unclaimed, queued } = nextClaims({ ...input.view, slots: kept }, input.forecast);
  const view = {
    ...input.view,
    slots: [...kept, ...claims.map((claim) => ({ ...claim, claim: input.newClaim() }))],
  };
  const waits = poolWaits(view, unclaimed);
  const nodesVersion = ledger.slots
    .filter((slot) => hasEnded(slot, nodes.get(slot.node)))
    .map((slot) => nodes.get(slot.node)?.version)
    .reduce((newest, version) => (isOlderVersion(newest, version) ? version : newest), ledger.nodesVersion);
  const changed =
    kept.length < ledger.slots.length || claims.length > 0 || !sameWaits(waits, ledger.waits ?? []);
  return {
    ...(changed && { ledger: { slots: view.slots, waits, nodesVersion } }),
    patches: onePerNode([
      ...view.pools.flatMap(noteRequests).slice(0, NOTES_PER_STEP),
      ...advanceSlots(view),
      ...cancelOrphans(view),
      ...tidyNodes(view, queued),
    ]),
    rollbacks: view.pools.flatMap((pool) => rollback(view, pool)),
  };
}

/** A second patch of the same version would only lose. The next step decides it again. */
function onePerNode(patches: Patches): Patches {
  const patched = new Set<string>();
  return patches.filter(({ node }) => !patched.has(node) && patched.add(node));
}

function hasEnded(slot: Slot, node: NodeView | undefined): boolean {
  return !node || (node.update?.claim === slot.claim && !openUpdate(node));
}

/** A pool with a node under way waits for that node, which its status can see by itself. */
function poolWaits(view: BudgetView, unclaimed: Map<string, Standing>): PoolWait[] {
  return view.pools.flatMap(({ name, pool }) => {
    const wait = view.slots.some((slot) => slot.pool === name) ? undefined : unclaimed.get(name);
    if (!wait || SEEN_BY_STATUS.includes(wait.reason)) return [];
    return [
      {
        pool: name,
        config: targetOf(pool) ?? '',
        reason: wait.reason,
        message: wait.message,
        stalled: wait.kind === 'stalled',
      },
    ];
  });
}

function sameWaits(a: readonly PoolWait[], b: readonly PoolWait[]): boolean {
  const text = (waits: readonly PoolWait[]): string =>
    waits
      .map(({ pool, config, reason, message }) => JSON.stringify([pool, config, reason, message]))
      .sort()
      .join();
  return text(a) === text(b);
}

function advanceSlots(view: BudgetView): Patches {
  const cleared = clearedNodes(view);
  const live = new Map(liveSlots(view).map((each) => [each.slot, each]));

  function step(slot: Slot, node: NodeView): NodePatch | undefined {
    const wanted = live.get(slot);
    const update = openUpdate(node);
    if (!update) {
      return wanted && needsUpdate(wanted.pool, node)
        ? assign(wanted.pool, node, slot, view.ledger)
        : discard(node, slot, view.ledger);
    }
    // A granted node may already be changing, so only its agent can end the update.
    if (update.claim !== slot.claim || update.phase === 'Granted') return undefined;
    // After a retry, a node that refuses starts afresh, and so does its agent's backoff.
    if (!wanted || node.updateOutdated || (isDegraded(node) && !hasFailed(wanted.pool, node)))
      return end(node, update, 'Cancelled', view.now);
    if (isWithdrawn(wanted.pool, node, update)) return end(node, update, 'Cancelled', view.now);
    if (update.phase === 'Assigned') return undefined;
    // Only the answer to an agent's report grants. Until it asks, even a drained node can be given back.
    const { patch, granted } = advance(view, wanted, update, cleared.has(node.name));
    return granted ? undefined : patch;
  }

  return view.slots.flatMap((slot) => {
    const node = view.nodes.get(slot.node);
    const patch = node && step(slot, node);
    return patch ? [{ node: slot.node, patch }] : [];
  });
}

/** If the ledger is deleted, updates that it had not yet granted could never go on. */
function cancelOrphans({ ledger, slots, nodes, now }: BudgetView): Patches {
  const claims = new Set(slots.map((slot) => slot.claim));
  return [...nodes.values()].flatMap((node) => {
    const update = openUpdate(node);
    const orphaned = update?.ledger === ledger && update.phase !== 'Granted' && !claims.has(update.claim);
    return orphaned ? [{ node: node.name, patch: end(node, update, 'Cancelled', now) }] : [];
  });
}

/** What nodes with no slot need: a failure cleared, or a taint set or taken off. */
function tidyNodes({ pools, slots }: BudgetView, queued: ReadonlySet<string>): Patches {
  const holders = new Set(slots.map((slot) => slot.node));
  const adjust = (pool: PoolView, node: NodeView): NodePatch | undefined => {
    if (isHealed(pool, node)) return edit(node, { state: 'Done', desiredConfig: node.current, reason: '' });
    // A host that came with the right config has no update whose commit would let it in.
    if (isUnconfigured(node) && isOn(node, wantedConfig(pool, node)))
      return edit(node, withoutTaint(node, TaintKey.unconfigured));
    if (queued.has(node.name) === hasTaint(node, TaintKey.updateInProgress)) return undefined;
    return edit(
      node,
      queued.has(node.name) ? withUpdateTaint(node) : withoutTaint(node, TaintKey.updateInProgress),
    );
  };
  return pools
    .flatMap((pool) =>
      adoptedMembers(pool).flatMap((node) => {
        const patch = holders.has(node.name) || openUpdate(node) ? undefined : adjust(pool, node);
        return patch ? [{ node: node.name, patch }] : [];
      }),
    )
    .slice(0, TAINTS_PER_STEP);
}

function rollback({ verdicts }: BudgetView, view: PoolView): RolloutPlan['rollbacks'] {
  const [target, proven] = [targetOf(view.pool), provenConfig(view)];
  if (view.policy.onFailure !== 'Rollback' || !target || !proven || target === proven || pinOf(view.pool))
    return [];
  const failed = adoptedMembers(view).find((node) => hasFailed(view, node) && node.desired === target);
  const cause = failed
    ? `${failed.name} ${describeFailure(failed)}`
    : verdicts(view.name, target).find((verdict) => verdict.failed)?.message;
  return cause === undefined ? [] : [{ pool: view.name, patch: pinPatch(view.pool, proven, cause) }];
}
