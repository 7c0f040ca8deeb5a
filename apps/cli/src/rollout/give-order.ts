import { type MachineConfigPool, MachineConfigPools } from '@hostkeel/api';
import { printable } from '@hostkeel/host-model';
import { isConflict, type KubeClient } from '@hostkeel/kube';
import { targetOf } from '@hostkeel/rollout';
import { shortenHashes } from '@hostkeel/overview';
import { followPools, isRendered } from '../cluster/follow-pools.js';
import { readPool } from '../cluster/read-pools.js';
import type { Io } from '../command.js';
import type { Order } from './orders.js';

const ATTEMPTS = 10;
const RENDER_WAIT_SECONDS = 15;

export interface OrderRequest {
  pool: string;
  /** The order is about one target, which must be that of the latest MachineConfigs and must not move. */
  aboutTarget: boolean;
  decide: (pool: MachineConfigPool) => Order | Promise<Order>;
}

/** Writes only to the pool as it was read, and decides again if someone else wrote first. */
export async function giveOrder(
  kube: KubeClient,
  { pool: name, aboutTarget, decide }: OrderRequest,
  io: Io,
): Promise<void> {
  let pool = await readPool(kube, name);
  if (aboutTarget) pool = await onceRendered(kube, pool, io);
  const target = targetOf(pool);
  for (let attempt = 1; ; attempt++) {
    const { patch, message } = await decide(pool);
    try {
      const metadata = { ...patch?.metadata, resourceVersion: pool.metadata.resourceVersion };
      if (patch) await kube.patch(MachineConfigPools, { name }, { ...patch, metadata });
      io.out(`${printable(shortenHashes(`${name}: ${message}${patch ? '' : '; nothing to do'}`))}\n`);
      return;
    } catch (error) {
      if (!isConflict(error) || attempt === ATTEMPTS) throw error;
    }
    pool = await readPool(kube, name);
    if (aboutTarget && targetOf(pool) !== target) {
      throw new Error(
        `the target of pool ${name} has just changed, so nothing was done; see "hostkeel rollout history ${name}"`,
      );
    }
  }
}

async function onceRendered(kube: KubeClient, pool: MachineConfigPool, io: Io): Promise<MachineConfigPool> {
  if (await isRendered(kube, pool)) return pool;
  const { name } = pool.metadata;
  const rendered = await followPools(
    kube,
    { pool: name, timeoutMs: RENDER_WAIT_SECONDS * 1000 },
    io,
    async ([latest]) => (latest && (await isRendered(kube, latest)) ? latest : undefined),
  );
  if (rendered) return rendered;
  throw new Error(
    `config-renderer has not seen the latest MachineConfigs of pool ${name} after ${RENDER_WAIT_SECONDS} s, ` +
      'so nothing was done; check that it is running',
  );
}
