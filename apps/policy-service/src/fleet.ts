import {
  crdName,
  CustomResourceDefinitions,
  type MachineConfigPool,
  MachineConfigPools,
  MachineConfigs,
  Nodes,
  PoolAnnotation,
  RolloutPolicies,
  type RolloutPolicy,
  type RolloutPolicySpec,
  type SlotLedger,
  SlotLedgers,
} from '@hostkeel/api';
import { type CentralService, on, whole } from '@hostkeel/controller';
import type { Cached } from '@hostkeel/kube';
import {
  type BudgetView,
  type Governance,
  governanceOf,
  type Membership,
  membershipIn,
  type NodeView,
  type PolicyCheck,
  type PoolView,
  viewNode,
} from '@hostkeel/rollout';
import type { Costs } from './costs/costs.js';

const INSTALLATION_CRD = crdName(MachineConfigs);
/** So 5,000 nodes get five passes a second, and a small fleet no pause. */
const NODES_PER_MS_OF_PAUSE = 25;

/** This replica's cached view of nodes, pools, policies and ledgers. */
export class Fleet {
  readonly nodes: Cached<NodeView>;
  readonly pools: Cached<MachineConfigPool>;
  readonly policies: Cached<RolloutPolicy>;
  readonly ledgers: Cached<SlotLedger>;
  readonly #installations: Cached<string | undefined>;
  #findMembership = membershipIn([]);
  #memberships = new WeakMap<NodeView, Membership>();
  #governance = new Map<string, Governance>();

  constructor(
    private readonly service: CentralService,
    readonly checkPolicy: PolicyCheck,
    private readonly costs: Costs,
  ) {
    this.nodes = service.watch(Nodes, viewNode);
    this.pools = service.watch(MachineConfigPools, whole);
    this.policies = service.watch(RolloutPolicies, whole);
    this.ledgers = service.watch(SlotLedgers, whole);
    this.#installations = service.watch(
      CustomResourceDefinitions,
      ({ metadata }) => (metadata.deletionTimestamp ? undefined : metadata.uid),
      { fieldSelector: `metadata.name=${INSTALLATION_CRD}` },
    );
    this.onRegrouping(() => {
      const [pools, policies] = [this.pools.list(), this.policies.list()];
      this.#findMembership = membershipIn(pools);
      this.#memberships = new WeakMap();
      this.#governance = new Map(
        pools.map((pool) => [pool.metadata.name, governanceOf(pool, policies, checkPolicy)]),
      );
    });
  }

  /**
   * The UID of the MachineConfig CRD. Deleting that CRD deletes every config, and a host must not take the
   * emptiness that follows a reinstall as an order to undo everything.
   */
  get installation(): string {
    const uid = this.#installations.get(INSTALLATION_CRD);
    if (!uid)
      throw new Error(`the CRD ${INSTALLATION_CRD} is missing or being deleted; install the chart's CRDs`);
    return uid;
  }

  /**
   * How long to wait between two passes over all nodes. In a large fleet some Node is always changing, and
   * passes with no pause would take the whole core.
   */
  readonly pauseMs = (): number => Math.floor(this.nodes.size / NODES_PER_MS_OF_PAUSE);

  membership(node: NodeView): Membership {
    const membership = this.#memberships.get(node) ?? this.#findMembership(node.labels);
    this.#memberships.set(node, membership);
    return membership;
  }

  governance(pool: string | undefined): Governance | undefined {
    return this.#governance.get(pool ?? '');
  }

  policyFor(node: NodeView): RolloutPolicySpec {
    return this.governance(this.membership(node).pool)?.policy ?? {};
  }

  poolView(pool: MachineConfigPool): PoolView {
    const { name } = pool.metadata;
    const members: NodeView[] = [];
    const contested: { node: string; pools: string[] }[] = [];
    for (const node of this.nodes.list()) {
      const membership = this.membership(node);
      if (membership.pool === name) members.push(node);
      if (membership.contested?.includes(name))
        contested.push({ node: node.name, pools: membership.contested });
    }
    const { policy = {}, fault: policyFault } = this.governance(name) ?? {};
    return {
      name,
      pool,
      installation: this.installation,
      members,
      contested,
      policy,
      policyFault,
      rules: this.costs.basis(policy.presets ?? []),
      now: new Date(),
    };
  }

  poolsUnder(ledger: string): MachineConfigPool[] {
    return this.pools.list().filter(({ metadata }) => this.governance(metadata.name)?.ledger === ledger);
  }

  /**
   * The view, and a check of its pools and policies against the API server. A replica whose watch has stalled
   * would otherwise move nodes back to an old target, or past a pause.
   */
  snapshot(ledger: string): {
    view: Omit<BudgetView, 'slots' | 'verdicts'>;
    isCurrent: () => Promise<boolean>;
  } {
    const others = this.ledgers.list().filter(({ metadata }) => metadata.name !== ledger);
    const seen = fingerprint(this.pools.list(), this.policies.list());
    const { kube } = this.service;
    return {
      view: {
        ledger,
        pools: this.poolsUnder(ledger).map((pool) => this.poolView(pool)),
        nodes: new Map(this.nodes.list().map((node) => [node.name, node])),
        taken: new Set(others.flatMap(({ spec }) => spec.slots.map((slot) => slot.node))),
        now: new Date(),
      },
      isCurrent: async () =>
        seen ===
        fingerprint(...(await Promise.all([kube.list(MachineConfigPools), kube.list(RolloutPolicies)]))),
    };
  }

  /** Calls `listener` when any node may have changed pool, policy or installation, without changing itself. */
  onRegrouping(listener: () => void): void {
    const always = (): string[] => [''];
    on(this.pools, always, ({ spec, metadata }) => [spec.nodeSelector, metadata.labels])(listener);
    on(this.policies, always, ({ metadata }) => [metadata.uid, metadata.generation])(listener);
    this.#installations.subscribe(listener);
  }
}

/** All of a pool that steers its rollout, as opposed to reporting on it. */
export function steering({ metadata, status }: MachineConfigPool): unknown {
  const { uid, generation, labels, annotations = {} } = metadata;
  const { approved, expedited, retry, pin, awaitedBuild, reboot, rebootApproved, rebootExpedited } =
    PoolAnnotation;
  return [
    uid,
    generation,
    labels,
    status?.configuration?.name,
    status?.reboots?.request,
    status?.reboots?.round,
    [approved, expedited, retry, pin, reboot, rebootApproved, rebootExpedited].map((key) => annotations[key]),
    awaitedBuild in annotations,
  ];
}

function fingerprint(pools: MachineConfigPool[], policies: RolloutPolicy[]): string {
  const parts = [
    ...pools.map(steering),
    ...policies.map(({ metadata }) => [metadata.uid, metadata.generation]),
  ];
  return parts
    .map((part) => JSON.stringify(part))
    .sort()
    .join();
}

/** Kubelets write their Nodes regularly. Most such writes change nothing that a rollout reads. */
export function withoutVersion(node: NodeView): unknown {
  return { ...node, version: undefined };
}
