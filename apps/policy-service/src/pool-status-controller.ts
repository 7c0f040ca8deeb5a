import { MachineConfigPools } from '@hostkeel/api';
import { ChangeClock, type Controller, on, sameJson } from '@hostkeel/controller';
import { type NodeView, poolHappenings, poolStatus } from '@hostkeel/rollout';
import { withoutVersion } from './fleet.js';
import type { Parts } from './parts.js';

const WRITE_INTERVAL_MS = 1000;

/** Reads pools, Nodes and ledgers. Writes each pool's status, at most once a second. */
export function poolStatusController({ service: { kube, events }, fleet }: Parts): Controller {
  // Timing the changes that this replica sees, not those that it makes, keeps the limit with any number.
  const writes = new ChangeClock();
  const sinceLastWrite = (name: string): number => {
    const pool = fleet.pools.get(name);
    return writes.observe(name, pool && JSON.stringify(pool.status ?? {}));
  };
  fleet.pools.subscribe((next, previous) => sinceLastWrite((next ?? previous)?.metadata.name ?? ''));

  const keys = (): string[] => fleet.pools.list().map(({ metadata }) => metadata.name);
  const poolsOf = (node: NodeView): string[] => {
    const { pool, contested = [] } = fleet.membership(node);
    return pool ? [pool] : contested;
  };

  return {
    name: 'pool-status',
    pauseMs: fleet.pauseMs,
    triggers: [
      on(fleet.nodes, poolsOf, withoutVersion),
      on(fleet.pools, ({ metadata }) => [metadata.name]),
      on(
        fleet.ledgers,
        ({ spec }) => spec.waits?.map(({ pool }) => pool) ?? [],
        ({ spec }) => spec.waits,
      ),
      (add) => fleet.onRegrouping(() => keys().forEach((name) => add(name))),
    ],
    keys,
    async reconcile(name) {
      const tooSoonMs = WRITE_INTERVAL_MS - sinceLastWrite(name);
      const pool = fleet.pools.get(name);
      if (!pool) return undefined;
      if (tooSoonMs > 0) return { recheckMs: tooSoonMs };
      const waits = fleet.ledgers.get(fleet.governance(name)?.ledger ?? '')?.spec.waits;
      const status = poolStatus(
        fleet.poolView(pool),
        waits?.find((wait) => wait.pool === name),
      );
      if (!sameJson(status, pool.status)) {
        const written = await kube.replace(MachineConfigPools, { ...pool, status }, 'status');
        events.emit(MachineConfigPools, written, poolHappenings(pool, written));
        await fleet.pools.catchUp(written);
      }
      return undefined;
    },
  };
}
