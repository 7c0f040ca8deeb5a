import type { Slot, Standing } from '@hostkeel/api';
import { budgetSizes } from './budget-sizes.js';
import { isControlPlane, isUnavailable, type NodeView, outOfService } from './node.js';
import {
  adoptedMembers,
  type BudgetView,
  isHarmed,
  isJoining,
  type PoolView,
  skippedNodes,
} from './pool-view.js';
import { list, listNodes, waiting } from './words.js';

type Claim = Pick<Slot, 'node' | 'pool' | 'budget'>;

interface Limit {
  /** Whose limit it is, as in "of pool worker". */
  scope: string;
  max: number;
  covers: (claim: Claim) => boolean;
  holders: string[];
  /** Nodes that use it up without a slot. */
  away: Set<NodeView>;
  /** Why it is full. Thousands of nodes may be told the same. */
  refusal?: Standing;
}

/** Counts claims against every limit of one ledger. */
export class Budget {
  readonly #limits: Limit[];
  readonly #topologyKey: string | undefined;
  /** The values of the topology key that are being disrupted. */
  readonly #domains = new Set<string>();
  readonly #harmed: Set<NodeView>;

  /** `occupied` are the slots that count as taken already. */
  constructor(
    private readonly view: BudgetView,
    occupied: readonly Slot[],
  ) {
    this.#limits = limitsOf(view);
    this.#topologyKey = view.pools[0]?.policy.topologyKey;
    this.#harmed = new Set(view.pools.flatMap((pool) => pool.members.filter((node) => isHarmed(pool, node))));
    for (const slot of occupied) this.take(slot);
  }

  /** Why the claim does not fit, if it does not. */
  refusal(claim: Claim): Standing | undefined {
    if (claim.budget === 'None') return undefined;
    const node = this.view.nodes.get(claim.node);
    // A harmed node is unavailable already, so it needs only a slot.
    const harmed = node !== undefined && this.#harmed.has(node);
    const full = this.#limits.find(
      ({ covers, holders, away, max }) => covers(claim) && holders.length + (harmed ? 0 : away.size) >= max,
    );
    if (full) return (full.refusal ??= describeFull(full));
    // A domain is not over until its nodes are healthy again.
    const recovering = harmed ? [] : [...this.#harmed].map(({ name }) => this.#domainOf(name));
    const other = [...this.#domains, ...recovering].find((domain) => domain !== this.#domainOf(claim.node));
    return other === undefined
      ? undefined
      : waiting('Topology', `Waiting for the nodes with ${this.#topologyKey ?? ''}=${other}`);
  }

  take(claim: Claim): void {
    if (claim.budget === 'None') return;
    const node = this.view.nodes.get(claim.node);
    for (const limit of this.#limits.filter(({ covers }) => covers(claim))) {
      limit.holders.push(claim.node);
      if (node) limit.away.delete(node);
      limit.refusal = undefined;
    }
    this.#domains.add(this.#domainOf(claim.node));
  }

  #domainOf(name: string): string {
    return (this.#topologyKey && this.view.nodes.get(name)?.labels[this.#topologyKey]) ?? '';
  }
}

function describeFull({ scope, max, holders, away }: Limit): Standing {
  const bound = `At most ${max} ${scope} may be unavailable`;
  return away.size > 0
    ? waiting(
        'NodesUnavailable',
        `${listNodes([...away], (node) => outOfService(node) ?? 'is updating')}. ${bound}`,
      )
    : waiting('Budget', `${list(holders.map((name) => `${name} is updating`))}. ${bound}`);
}

function limitsOf(view: BudgetView): Limit[] {
  const total = view.pools.reduce((sum, { members }) => sum + members.length, 0);
  const pools = view.pools.map((each) => ({
    name: each.name,
    away: awayMembers(view, each),
    ...budgetSizes(each.pool, each.policy, each.members.length, total),
  }));
  const { shared, wide } = pools[0] ?? {};
  const { controlPlane = 1 } = pools.find(({ name }) => name === 'master') ?? {};
  const allAway = pools.flatMap(({ away }) => away);
  const costly = ({ budget }: Claim): boolean => budget === 'Drain' || wide === undefined;
  const onControlPlane = ({ node }: Claim): boolean => isControlPlane(view.nodes.get(node) ?? { labels: {} });
  const limit = (
    scope: string,
    max: number | undefined,
    covers: Limit['covers'],
    away: NodeView[],
  ): Limit[] => (max === undefined ? [] : [{ scope, max, covers, holders: [], away: new Set(away) }]);
  return [
    ...pools.flatMap(({ name, own, away }) =>
      limit(`of pool ${name}`, own, (claim) => claim.pool === name && costly(claim), away),
    ),
    ...limit("of the policy's pools", shared, costly, allAway),
    ...limit('without a drain', wide, (claim) => !costly(claim), []),
    ...limit('of the control plane', controlPlane, onControlPlane, allAway.filter(isControlPlane)),
  ];
}

/** Members that are cordoned, not ready, or updating under another ledger. */
function awayMembers({ slots, taken }: BudgetView, pool: PoolView): NodeView[] {
  const holders = new Set(slots.map((slot) => slot.node));
  const skipped = skippedNodes(pool);
  return adoptedMembers(pool).filter(
    (node) =>
      !holders.has(node.name) &&
      (isUnavailable(node) || taken.has(node.name)) &&
      !skipped.includes(node) &&
      !isJoining(pool, node),
  );
}
