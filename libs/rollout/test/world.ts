import { unnotedRequestOf } from '@hostkeel/api';
import {
  agentClaim,
  onDrainRound,
  onEnded,
  onIdle,
  grantsIn,
  withReads,
  onRefused,
  onSentinel,
  openUpdate,
  planRollout,
  poolStatus,
  REBOOTS,
  viewNode,
} from '../src/index.js';

export const INSTALLATION = 'this-cluster';
export const REBOOT = { drain: true, actions: [{ type: 'Reboot' }] };
export const RESTART = { drain: false, actions: [{ type: 'Restart', serviceName: 'app.service' }] };
export const NOTHING = { drain: false, actions: [{ type: 'None' }] };

function mergePatch(stored, patch) {
  if (typeof patch !== 'object' || Array.isArray(patch)) return patch;
  const merged = { ...stored };
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) delete merged[key];
    else if (value !== undefined) merged[key] = mergePatch(stored?.[key], value);
  }
  return merged;
}

/**
 * Pools under one ledger, on an in-memory API server that, like the real one, refuses a write from an old
 * version. A node is in the pool that its label `pool` names, by default `worker`.
 */
export class World {
  version = 0;
  objects = new Map();
  pools = new Map();
  ledger = { version: 0, spec: { slots: [] } };
  policy = {};
  rules = 'rules';
  /** What the gates say, for every pool and config. */
  verdicts = [];
  /** What they say of requested reboots, if that is something else. */
  rebootVerdicts = undefined;
  /** What every change is forecast to cost, and does cost unless a test says otherwise. */
  cost = REBOOT;
  /** Whether the target has settled for a change that drains. For any other it always has. */
  settled = true;
  now = new Date(0);
  #claims = 0;

  constructor(spec = {}, nodes = ['n1', 'n2', 'n3']) {
    this.addPool('worker', spec, nodes);
  }

  get pool() {
    return this.pools.get('worker');
  }

  addPool(name, spec, nodes, labels = {}) {
    this.pools.set(name, {
      metadata: { name, generation: 1 },
      spec: { configuration: { name: 'A' }, ...spec },
    });
    for (const node of nodes) this.adopt(this.add(node, { labels: { pool: name, ...labels } }), 'A');
  }

  add(name, metadata = {}, spec = {}) {
    const resourceVersion = String(++this.version);
    this.objects.set(name, {
      metadata: { name, resourceVersion, labels: {}, annotations: {}, ...metadata },
      spec,
    });
    return name;
  }

  remove(name) {
    this.version++;
    this.objects.delete(name);
  }

  patch(name, patch) {
    const stored = this.objects.get(name);
    const expected = patch?.metadata?.resourceVersion;
    if (!patch || !stored || (expected && expected !== stored.metadata.resourceVersion)) return false;
    this.objects.set(
      name,
      mergePatch(mergePatch(stored, patch), { metadata: { resourceVersion: String(++this.version) } }),
    );
    return true;
  }

  patchPool = (patch, name = 'worker') => void this.pools.set(name, mergePatch(this.pools.get(name), patch));
  edit = (spec, name) => this.patchPool({ spec }, name);
  retarget = (config, name) => this.edit({ configuration: { name: config ?? null } }, name);
  order = (kind, value) => this.patchPool({ metadata: { annotations: { [`hostkeel.dev/${kind}`]: value } } });

  node = (name) => viewNode(this.objects.get(name));
  label = (name, labels) => this.patch(name, { metadata: { labels } });
  cordon = (name, unschedulable = true) => this.patch(name, { spec: { unschedulable } });
  setCondition = (name, type, status) => this.patch(name, { status: { conditions: [{ type, status }] } });
  holders = () => this.ledger.spec.slots.map(({ node }) => node);

  /** What a replica's caches hold at this moment. */
  snapshot() {
    const { policy, rules, now, verdicts, rebootVerdicts = verdicts } = this;
    const nodes = new Map([...this.objects.keys()].map((name) => [name, this.node(name)]));
    const pools = [...this.pools].map(([name, pool]) => {
      const members = [...nodes.values()].filter(({ labels }) => (labels.pool ?? 'worker') === name);
      return { name, pool, installation: INSTALLATION, members, contested: [], policy, rules, now };
    });
    const ask = (_, subject) => (subject === REBOOTS ? rebootVerdicts : verdicts);
    const view = { ledger: 'ledger', pools, nodes, taken: new Set(), verdicts: ask, now };
    return { view, nodesVersion: String(this.version) };
  }

  /** Reads the ledger and plans. The writes are returned, so that a test can delay them. */
  plan(snapshot = this.snapshot()) {
    const { spec, version } = this.ledger;
    if (spec.slots.some(({ node }) => !snapshot.view.nodes.has(node) && this.objects.has(node))) return [];
    const forecast = { drains: () => this.cost.drain, settled: (_, drains) => this.settled || !drains };
    const plan = planRollout({ ...snapshot, ledger: spec, forecast, newClaim: () => `c${++this.#claims}` });
    if (plan === 'outdated') return [];
    let won = true;
    const writeLedger = () => {
      won = this.ledger.version === version;
      if (won) this.ledger = { version: version + 1, spec: plan.ledger };
    };
    const patches = plan.patches.map(
      ({ node, patch }) =>
        () =>
          won && this.patch(node, patch),
    );
    const pins = plan.rollbacks.map(
      ({ pool, patch }) =>
        () =>
          won && this.patchPool(patch, pool),
    );
    return [...(plan.ledger ? [writeLedger] : []), ...patches, ...pins];
  }

  /** Reconciles until nothing more is written, and gives the nodes that hold a slot. */
  reconcile() {
    for (let step = 0; step < 100; step++) {
      const writes = this.plan();
      if (writes.length === 0) return this.holders();
      writes.forEach((write) => write());
    }
    throw new Error('the planner never comes to rest');
  }

  status(name = 'worker') {
    const view = this.snapshot().view.pools.find((pool) => pool.name === name);
    const status = poolStatus(
      view,
      this.ledger.spec.waits?.find(({ pool }) => pool === name),
    );
    this.pools.set(name, { ...view.pool, status });
    return status;
  }

  ready = (name) => this.status(name).conditions.find(({ type }) => type === 'Ready');

  adopt(name, config = '', installation = config && INSTALLATION) {
    const request = unnotedRequestOf(this.pools.get(this.node(name).labels.pool ?? 'worker'));
    return this.patch(name, onIdle(this.node(name), { config, installation }, INSTALLATION, request));
  }

  /** The node's agent reports whether the host has its sentinel. */
  sentinel(name, found = true) {
    return this.patch(
      name,
      onSentinel(this.node(name), found ? '/run/reboot-required' : undefined, this.now),
    );
  }

  decidePrepared(name, cost = this.cost, { view } = this.snapshot()) {
    const node = this.node(name);
    const stale = { ...view, slots: this.ledger.spec.slots };
    const answer = grantsIn(withReads(stale, [node]))(node, openUpdate(node), cost);
    // A copy of the node shares no work, and must get the same answer.
    expect(grantsIn(stale)({ ...node }, openUpdate(node), cost)).toEqual(answer);
    return answer;
  }

  /** One Prepared report. Gives the granted actions, if any. */
  report(name, cost) {
    const { patch, granted } = this.decidePrepared(name, cost);
    this.patch(name, patch);
    return granted;
  }

  /** One round of evictions, after which the node is empty unless `waiting` says otherwise. */
  drain(name, waiting, evicted = []) {
    const node = this.node(name);
    return this.patch(
      name,
      onDrainRound(node, node.update, { waiting, evicted }, this.policy.drain ?? {}, this.now),
    );
  }

  /** Prepares, and lets any drain finish. Gives the granted actions, if any. */
  prepare(name, cost) {
    const granted = this.report(name, cost);
    if (this.node(name).update.phase !== 'Draining') return granted;
    this.drain(name);
    this.reconcile();
    return this.node(name).update.phase === 'Draining' ? this.report(name, cost) : undefined;
  }

  refuse(name, reason = 'no such owner') {
    return this.patch(name, onRefused(this.node(name), openUpdate(this.node(name)), reason));
  }

  end(name, phase = 'Committed', reason = '') {
    return this.patch(
      name,
      onEnded(this.node(name), agentClaim(this.node(name).update), phase, this.now, reason),
    );
  }

  finish(name, cost) {
    expect(this.prepare(name, cost)).toBeDefined();
    this.end(name);
  }

  /** Finishes every node that gets a slot, and gives them in their batches. */
  finishAll() {
    const batches = [];
    for (let batch = this.reconcile(); batch.length > 0; batch = this.reconcile()) {
      for (const name of batch) expect(this.prepare(name)).toBeDefined();
      for (const name of batch) this.end(name);
      batches.push(batch.join(' '));
    }
    return batches;
  }
}

/** A pool that has completed config A, and has just been given B. */
export function rolling(spec = {}, nodes = undefined, policy = {}) {
  const world = new World(spec, nodes);
  world.policy = policy;
  world.status();
  world.retarget('B');
  return world;
}
