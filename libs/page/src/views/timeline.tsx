import {
  axisOf,
  type Bar,
  barsOf,
  count,
  duration,
  endOf,
  type NodeRow,
  shortenHashes,
  startOf,
  type Step,
} from '@hostkeel/overview';
import type { VNode } from 'preact';
import { memo } from 'preact/compat';
import { Choice } from '../parts/fields.js';
import { Badge } from '../parts/icon.js';
import { NODE_LOOKS, STEP_LOOKS, STEP_NAMES } from '../parts/looks.js';
import { Empty, Reached } from '../parts/notices.js';
import { clockTime, Elapsed, useNow } from '../parts/time.js';
import { href, refine } from '../route.js';
import { useSorted, type ViewProps } from './view.js';

const ROWS_PER_BLOCK = 100;

export function TimelineView({ fleet, parameters }: ViewProps): VNode {
  const pools = useSorted(fleet.pools);
  const busiest =
    pools.find(({ ready }) => !ready) ?? pools.toSorted((a, b) => b.machineCount - a.machineCount)[0];
  const name = parameters.pool ?? busiest?.name ?? '';
  const { target = '', history = [] } = fleet.pools.rows.get(name) ?? {};
  const config = parameters.config ?? target;
  const members = [...fleet.nodes.rows.values()].filter((node) => node.pool === name);
  // A config that was returned to is in the history twice, and its latest entry counts.
  const rollouts = history.filter(
    (entry, index) => history.findIndex((each) => each.config === entry.config) === index,
  );
  return (
    <Reached reach={fleet.nodes.reach} what="the nodes" known={members.length > 0}>
      <div class="controls">
        <Choice
          label="Pool"
          value={name}
          options={pools.map((pool) => [pool.name, pool.name])}
          onChoose={(pool) => refine({ pool, config: undefined })}
        />
        <Choice
          label="Rollout"
          value={config}
          options={rollouts.map((entry) => [
            entry.config,
            `${shortenHashes(entry.config)} · ${entry.result} · ${clockTime(entry.started)}`,
          ])}
          onChoose={(chosen) => refine({ pool: name, config: chosen === target ? undefined : chosen })}
        />
      </div>
      <Chart members={members} config={config} current={config === target} />
    </Reached>
  );
}

function Chart({
  members,
  config,
  current,
}: {
  members: NodeRow[];
  config: string;
  current: boolean;
}): VNode {
  const bars = barsOf(members, config);
  const now = useNow(bars.some(({ end }) => end === undefined));
  if (members.length === 0) return <Empty>The pool has no nodes.</Empty>;
  const rest = current ? 'not begun this rollout' : 'no record of it: a node keeps only its latest update';
  if (bars.length === 0) return <Empty>The pool's nodes have {rest}.</Empty>;
  const { start, lengthMs, ticks } = axisOf(bars, now);
  const others = members.length - bars.length;
  const blocks = Array.from({ length: Math.ceil(bars.length / ROWS_PER_BLOCK) }, (_, index) =>
    bars.slice(index * ROWS_PER_BLOCK, (index + 1) * ROWS_PER_BLOCK),
  );
  // In a long chart, what is happening now would be thousands of rows down.
  const latestFirst = blocks.length > 1;
  const inOrder = (items: VNode[]): VNode[] => (latestFirst ? items.toReversed() : items);
  // The scale and the present are CSS variables, so no row is drawn again as time passes.
  return (
    <section
      class="card chart"
      aria-label="Rollout"
      style={{ '--length': lengthMs, '--now': now - start, '--ticks': ticks.length }}
    >
      <div class="line">
        <strong>
          {count(bars.length, 'node')} since {clockTime(start)}
          {latestFirst && ', latest first'}
        </strong>
        {others > 0 && (
          <span class="muted">
            {count(others)} more {others === 1 ? 'has' : 'have'} {rest}
          </span>
        )}
        <span class="links">
          {Object.entries(STEP_NAMES).map(([step, label]) => (
            <span key={step} class="key">
              <span class={`step ${step}`} /> {label}
            </span>
          ))}
        </span>
      </div>
      <div class="row axis" aria-hidden="true">
        <span />
        <div>
          {ticks.map((tick) => (
            <span key={tick}>{tick === 0 ? '0' : duration(tick)}</span>
          ))}
        </div>
      </div>
      {inOrder(
        blocks.map((block, index) => (
          <div key={index} class="block" style={{ '--rows': block.length }}>
            {inOrder(block.map((bar) => <Row key={bar.name} bar={bar} origin={start} />))}
          </div>
        )),
      )}
    </section>
  );
}

function describe(step: Step): string {
  const end = endOf(step);
  const length =
    end === undefined ? `since ${clockTime(step.started)}` : `after ${duration(end - startOf(step))}`;
  return `${STEP_NAMES[step.name]}: ${STEP_LOOKS[step.outcome].label.toLowerCase()} ${length}`;
}

const Row = memo(
  ({ bar: { name, node, steps, end }, origin }: { bar: Bar; origin: number }) => {
    const [first, last] = [steps[0], steps.at(-1)];
    return (
      <div class="row">
        <a href={href('node', { name })}>{name}</a>
        <div class="track" role="img" aria-label={steps.map(describe).join('. ')}>
          {steps.map((step) => {
            const ended = endOf(step);
            const style = {
              '--from': startOf(step) - origin,
              '--to': ended === undefined ? 'var(--now)' : ended - origin,
            };
            return (
              <span
                key={step.name}
                class={`step ${step.name} ${step.outcome}`}
                style={style}
                title={describe(step)}
              />
            );
          })}
        </div>
        <span class="took">
          {first && end !== startOf(first) && (
            <Elapsed from={first.started} to={end === undefined ? undefined : new Date(end).toISOString()} />
          )}
        </span>
        <span>
          {last && (
            <Badge {...(last.outcome === 'running' ? NODE_LOOKS[node.state] : STEP_LOOKS[last.outcome])} />
          )}
        </span>
      </div>
    );
  },
  (before, after) => before.bar.node === after.bar.node && before.origin === after.origin,
);
