import { count, countStates, type NodeRow, type PoolRow, roughly, timeLeft } from '@hostkeel/overview';
import type { VNode } from 'preact';
import { ConfigName, Facts, Message } from '../parts/fields.js';
import { Badge, Icon } from '../parts/icon.js';
import { NODE_LOOKS, poolLook } from '../parts/looks.js';
import { Empty, Reached } from '../parts/notices.js';
import { Elapsed, Time } from '../parts/time.js';
import { href } from '../route.js';
import { useSorted, type ViewProps } from './view.js';

export function PoolsView({ fleet }: ViewProps): VNode {
  // An empty pool, such as master on a managed cluster, goes last.
  const pools = useSorted(fleet.pools).toSorted((a, b) => Number(!a.machineCount) - Number(!b.machineCount));
  const nodes = [...fleet.nodes.rows.values()];
  return (
    <Reached reach={fleet.pools.reach} what="the pools" known={pools.length > 0}>
      {pools.length === 0 && (
        <Empty>The cluster has no pools. config-renderer creates them when it starts.</Empty>
      )}
      {pools.map((pool) => (
        <Pool key={pool.name} pool={pool} members={nodes.filter((node) => node.pool === pool.name)} />
      ))}
    </Reached>
  );
}

function Pool({ pool, members }: { pool: PoolRow; members: NodeRow[] }): VNode {
  const { name, target, machineCount, updatedMachineCount, ready, history } = pool;
  const progress = `${count(updatedMachineCount)} of ${count(machineCount, 'node')} updated`;
  const latest = history.find(({ config }) => config === target);
  return (
    <section class="card" aria-label={`Pool ${name}`}>
      <div class="line">
        <h2>{name}</h2>
        <Badge {...poolLook(pool)} />
        <span class="links">
          <a href={href('nodes', { pool: name })}>Nodes</a>
          <a href={href('timeline', { pool: name })}>Timeline</a>
          <a href={href('diff', { to: target })}>What changed</a>
        </span>
      </div>
      {machineCount > 0 && (
        <>
          <progress max={machineCount} value={updatedMachineCount} aria-label={progress} />
          <div class="line">
            <strong>{progress}</strong>
            <span class="links">
              {countStates(members).map(([state, number]) => (
                <a
                  key={state}
                  class={`badge ${NODE_LOOKS[state].tone}`}
                  href={href('nodes', { pool: name, state })}
                >
                  <Icon shape={NODE_LOOKS[state].shape} />
                  {count(number)} {NODE_LOOKS[state].label.toLowerCase()}
                </a>
              ))}
            </span>
          </div>
        </>
      )}
      {!ready && (
        <p class={`callout ${poolLook(pool).tone}`}>
          <strong>
            {pool.stalled ? 'Stalled on' : 'Waiting on'}: {pool.reason}
          </strong>
          <Message text={pool.message} />
        </p>
      )}
      {pool.notices.map((notice) => (
        <p key={notice} class="callout warn">
          <Message text={notice} />
        </p>
      ))}
      <Facts
        of={{
          Nodes: machineCount === 0 && ready && 'None',
          Target: target && <ConfigName name={target} />,
          'Last completed': pool.completed && pool.completed !== target && (
            <ConfigName name={pool.completed} />
          ),
          Started: machineCount > 0 && latest && <Time at={latest.started} />,
          [latest?.ended ? 'Took' : 'Running for']: machineCount > 0 && latest && (
            <Elapsed from={latest.started} to={latest.ended} />
          ),
          'Time remaining': updatedMachineCount < machineCount && remaining(pool, members),
        }}
      />
    </section>
  );
}

function remaining(pool: PoolRow, members: NodeRow[]): string {
  if (members.length === 0) return 'unknown, as its nodes cannot be read';
  const left = timeLeft(pool, members);
  if (left === undefined) return 'known once a node has finished';
  const moving = !pool.stalled && members.some(({ state }) => state === 'updating');
  return `${roughly(left)}${moving ? '' : ', once it goes on'}`;
}
