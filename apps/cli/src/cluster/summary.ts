import {
  awaitedBuildOf,
  findCondition,
  type MachineConfigNode,
  type MachineConfigPool,
  poolOfRenderedConfig,
  unnotedRequestOf,
} from '@hostkeel/api';
import { printable } from '@hostkeel/host-model';
import { shortenHashes } from '@hostkeel/overview';
import { alignColumns } from '../table.js';

/** Where a pool or a node stands, by its Ready condition. */
interface Standing {
  ready: boolean;
  stalled: boolean;
  reason: string;
  message: string;
  /** Drift, what is unmet, holds, skipped nodes and a pin, which need not keep it from being ready. */
  notices: string[];
}

export interface PoolSummary extends Standing {
  name: string;
  target: string;
  machineCount: number;
  updatedMachineCount: number;
  paused: boolean;
}

export interface NodeSummary extends Standing {
  name: string;
  pool: string;
  current: string;
}

/** No status is trusted before it describes the present spec. */
function standingOf(object: MachineConfigPool | MachineConfigNode, outdated = false): Standing {
  const ready = findCondition(object, 'Ready');
  const notices = ['Drifted', 'PartlyApplied', 'Held', 'Skipped', 'Pinned', 'SentinelStuck']
    .flatMap((type) => findCondition(object, type)?.message ?? [])
    .filter((message) => !(ready?.message ?? '').includes(message));
  if (!ready || outdated || object.status?.observedGeneration !== object.metadata.generation) {
    return {
      ready: false,
      stalled: false,
      notices,
      reason: 'NotObserved',
      message: 'Waiting for policy-service to see the latest change',
    };
  }
  const stalled = findCondition(object, 'Stalled')?.status === 'True';
  return {
    ready: ready.status === 'True',
    stalled,
    reason: ready.reason ?? '',
    message: ready.message ?? '',
    notices,
  };
}

export function summarisePool(pool: MachineConfigPool): PoolSummary {
  const { metadata, spec, status } = pool;
  // A wait for a build begins and ends with no new generation.
  const { status: ready, reason } = findCondition(pool, 'Ready') ?? {};
  const building = awaitedBuildOf(pool) ? ready === 'True' : reason === 'BuildFailed';
  // So does a request for reboots that is made by annotation.
  const standing = standingOf(pool, building || unnotedRequestOf(pool) !== undefined);
  return {
    name: metadata.name,
    target: spec.configuration?.name ?? '',
    machineCount: status?.machineCount ?? 0,
    updatedMachineCount:
      status?.observedGeneration === metadata.generation ? (status?.updatedMachineCount ?? 0) : 0,
    paused: spec.paused ?? false,
    ...standing,
  };
}

export function summariseNode(node: MachineConfigNode): NodeSummary {
  const current = node.status?.configVersion?.current ?? '';
  return { name: node.metadata.name, pool: node.spec.pool.name, current, ...standingOf(node) };
}

export function revision(config: string): string {
  return poolOfRenderedConfig(config) ? config.slice(-32, -24) : printable(config) || '-';
}

function oneLine(standing: Standing): string {
  const message = [standing.message, ...standing.notices].join('. ');
  return printable(shortenHashes(message.replaceAll('\n', '; ')));
}

const yesNo = (value: boolean): string => (value ? 'True' : 'False');

export function poolTable(pools: readonly PoolSummary[]): string[] {
  return alignColumns([
    ['NAME', 'CONFIG', 'UPDATED', 'PAUSED', 'READY', 'MESSAGE'],
    ...pools.map((pool) => [
      pool.name,
      revision(pool.target),
      `${pool.updatedMachineCount}/${pool.machineCount}`,
      yesNo(pool.paused),
      yesNo(pool.ready),
      oneLine(pool),
    ]),
  ]);
}

export function nodeTable(nodes: readonly NodeSummary[]): string[] {
  return alignColumns([
    ['NODE', 'CONFIG', 'READY', 'MESSAGE'],
    ...nodes.map((node) => [node.name, revision(node.current), yesNo(node.ready), oneLine(node)]),
  ]);
}

export function progressLine(pool: PoolSummary): string {
  return `${pool.name}: ${pool.updatedMachineCount} of ${pool.machineCount} nodes updated. ${oneLine(pool)}`;
}
