import { Nodes } from '@hostkeel/api';
import { hasCode } from '@hostkeel/kube';
import { Redis } from 'ioredis';
import { nth } from './random.js';
import type { Fault, Kind } from './schedule.js';
import { replicasOf, SERVICES, type Stage } from './stage.js';
import { BUDGETS, isDisrupted, type Pool } from './watcher.js';

/** A queue's lock lasts 10 s, and other replicas look for lapsed ones every 5 s. */
const FREEZE_MS = 16_000;
const DIALLED = ['policy-service', 'config-renderer', 'secret-canonicalizer'];
/** The budget rests on policy-service, so it is hit most. */
const VICTIMS = [...SERVICES, 'config-renderer', ...Array<string>(5).fill('policy-service')].flatMap(
  replicasOf,
);
const POOLS = Object.keys(BUDGETS) as Pool[];

export interface Blow {
  /** Two blows never have the same target at once. */
  target: string;
  /** Resolves when the target is back, with anything worth noting. */
  strike: () => Promise<unknown>;
}

/** Chooses a fault's victim among those that are not `busy`. Undefined if it has to wait for one. */
type Aim = (stage: Stage, fault: Fault, busy: ReadonlySet<string>) => Blow | undefined;

function choose(names: string[], pick: number, busy: ReadonlySet<string>): string | undefined {
  const free = names.filter((name) => !busy.has(name));
  return free.length > 0 ? nth(free, pick) : undefined;
}

/** Three times in four it is the agent of a node that is updating, if there is one. */
function chooseAgent(
  { watcher }: Stage,
  nodes: string[],
  pick: number,
  busy: ReadonlySet<string>,
): string | undefined {
  const updating = [...watcher.nodes.values()].filter(isDisrupted).map(({ name }) => name);
  const among = (names: string[]): string | undefined =>
    choose(
      names.map((name) => `agent-${name}`),
      pick >> 2,
      busy,
    );
  return among(nodes.filter((name) => pick % 4 > 0 && updating.includes(name))) ?? among(nodes);
}

async function kill({ cluster }: Stage, name: string): Promise<void> {
  const victim = cluster.process(name);
  const exit = await victim.stop('SIGKILL');
  if (exit !== 'SIGKILL')
    throw new Error(`${name} had ended by itself, with ${exit}. See ${victim.logFile}.`);
}

async function revive(stage: Stage, name: string, outageMs: number): Promise<void> {
  await kill(stage, name);
  await stage.trial.pause(outageMs);
  await stage.cluster.process(name).start();
}

function restart(stage: Stage, target: string | undefined, { outageMs }: Fault): Blow | undefined {
  return target ? { target, strike: () => revive(stage, target, outageMs) } : undefined;
}

async function freeze({ cluster, trial }: Stage, name: string, ms: number): Promise<void> {
  const { pid } = cluster.process(name);
  if (pid === undefined) throw new Error(`${name} is not running.`);
  process.kill(pid, 'SIGSTOP');
  await trial.pause(ms).finally(() => process.kill(pid, 'SIGCONT'));
}

async function flushRedis({ cluster }: Stage): Promise<void> {
  const client = new Redis(cluster.redisUrl, { retryStrategy: null }).on('error', () => undefined);
  await client.flushall().finally(() => client.disconnect());
}

/**
 * A compaction alone disturbs no open watch. So the API server loses etcd meanwhile, finds that it cannot resume,
 * and drops its caches and their watchers. It counts only once a watch from before has really been refused.
 */
async function compact(stage: Stage): Promise<string> {
  const { trial, kube, etcd } = stage;
  const link = stage.proxy('etcd');
  const before = await trial.persist('a list of nodes', () => kube.presentVersion(Nodes));
  link.refusing = true;
  link.cut();
  try {
    await etcd.tick();
    await etcd.compact(await etcd.tick());
  } finally {
    link.refusing = false;
  }
  await trial.persist('a watch to be answered 410', async () => {
    try {
      const events = kube.watch(Nodes, {}, before, AbortSignal.timeout(1000));
      while (!(await events.next()).done);
    } catch (error) {
      if (hasCode(error, 410)) return;
      throw error;
    }
    throw new Error(`it still serves version ${before}`);
  });
  return `a watch from ${before} got 410`;
}

/**
 * Kubernetes' own controllers wait longer after each broken watch, and meanwhile a stale PodDisruptionBudget
 * blocks every drain. Started afresh, they cannot be mistaken for a stall of Hostkeel's.
 */
function withFreshControllers(stage: Stage, strike: Blow['strike']): Blow {
  return {
    target: 'kube-apiserver',
    async strike() {
      const result = await strike();
      await Promise.all(['kube-controller-manager', 'kube-scheduler'].map((name) => revive(stage, name, 0)));
      return result;
    },
  };
}

/** The pool that is furthest above its budget, or the least so. */
function poolBySpare(stage: Stage, end: 0 | -1): Pool {
  const spare = (pool: Pool): number => stage.members(pool).length - BUDGETS[pool];
  return POOLS.toSorted((a, b) => spare(a) - spare(b)).at(end) ?? 'worker';
}

export const FAULTS: Record<Kind, Aim> = {
  'kill-service': (stage, fault, busy) => restart(stage, choose(VICTIMS, fault.pick, busy), fault),
  'kill-agent': (stage, fault, busy) =>
    restart(stage, chooseAgent(stage, [...stage.live.keys()], fault.pick, busy), fault),
  'restart-redis': (stage, fault) => restart(stage, 'redis', fault),
  'restart-api-server': (stage, { outageMs }) =>
    withFreshControllers(stage, () => revive(stage, 'kube-apiserver', outageMs)),
  'flush-redis': (stage) => ({ target: 'redis', strike: () => flushRedis(stage) }),
  'compact-history': (stage) => withFreshControllers(stage, () => compact(stage)),

  'freeze-replica'(stage, { pick, outageMs }, busy) {
    const target = choose(VICTIMS, pick, busy);
    return target ? { target, strike: () => freeze(stage, target, FREEZE_MS + outageMs) } : undefined;
  },

  'cut-streams': (stage) => ({
    target: 'proxies',
    strike: () => Promise.resolve(DIALLED.map((name) => `${stage.proxy(name).cut()} to ${name}`).join(', ')),
  }),

  // Registering is not tried twice, so the API server is spared until the node has its agent.
  'add-node': (stage, { pick }) => ({
    target: 'kube-apiserver',
    strike: () => stage.addNode(poolBySpare(stage, 0), pick % 2 === 0),
  }),

  'delete-node'(stage, { pick }, busy) {
    const target = chooseAgent(stage, stage.members(poolBySpare(stage, -1)), pick, busy);
    if (!target) return undefined;
    const node = target.slice('agent-'.length);
    return {
      target,
      async strike() {
        stage.live.delete(node);
        await kill(stage, target);
        await stage.deleteNode(node);
      },
    };
  },
};
