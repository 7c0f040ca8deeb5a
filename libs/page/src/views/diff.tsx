import {
  byName,
  type ChangeReport,
  type ConfigRow,
  type Fleet,
  type PlanReport,
  shortenHashes,
} from '@hostkeel/overview';
import type { VNode } from 'preact';
import { useAnswer } from '../api.js';
import { Choice, Facts } from '../parts/fields.js';
import { Empty, Reached } from '../parts/notices.js';
import { clockTime } from '../parts/time.js';
import { refine } from '../route.js';
import type { ViewProps } from './view.js';

/** More diffs than this start closed. */
const MOST_OPEN = 30;
const MARKS = { added: ['good', '+'], modified: ['warn', '~'], removed: ['bad', '−'] } as const;
const LINE_CLASSES = new Map([
  ['+', 'plus'],
  ['-', 'minus'],
  ['@', 'muted'],
]);

export function DiffView({ fleet, parameters }: ViewProps): VNode {
  const configs = [...fleet.configs.rows.values()].sort(
    (a, b) => byName({ name: a.pool }, { name: b.pool }) || Date.parse(b.created) - Date.parse(a.created),
  );
  const largest = [...fleet.pools.rows.values()].sort((a, b) => b.machineCount - a.machineCount)[0];
  const to = parameters.to ?? (largest?.target || configs[0]?.name) ?? '';
  const from = parameters.from ?? predecessor(fleet, configs, to);
  const options = configs.map((config) => [config.name, labelOf(fleet, config)] as const);
  return (
    <Reached reach={fleet.configs.reach} what="the rendered configs" known={configs.length > 0}>
      {configs.length === 0 ? (
        <Empty>The cluster has no rendered configs. config-renderer makes one for each pool.</Empty>
      ) : (
        <>
          <div class="controls">
            <Choice
              label="From"
              value={from}
              options={options}
              onChoose={(name) => refine({ from: name, to })}
            />
            <Choice label="To" value={to} options={options} onChoose={(name) => refine({ from, to: name })} />
            <button onClick={() => refine({ from: to, to: from })}>Swap</button>
          </div>
          {from === to ? (
            <Empty>Choose two different configs to compare.</Empty>
          ) : (
            <Diff from={from} to={to} />
          )}
        </>
      )}
    </Reached>
  );
}

/** The pool's target before it, if that is still there. */
function predecessor({ pools, configs: { rows } }: Fleet, configs: ConfigRow[], name: string): string {
  const pool = rows.get(name)?.pool ?? '';
  const history = pools.rows.get(pool)?.history.map(({ config }) => config) ?? [];
  const candidates = [...history.slice(history.indexOf(name) + 1), ...configs.map((config) => config.name)];
  return candidates.find((each) => each !== name && rows.get(each)?.pool === pool) ?? name;
}

function labelOf({ pools }: Fleet, { name, pool, created }: ConfigRow): string {
  const { target, completed } = pools.rows.get(pool) ?? {};
  const role = name === target ? ['target'] : name === completed ? ['last completed'] : [];
  return [shortenHashes(name), ...role, clockTime(created)].join(' · ');
}

function Diff({ from, to }: { from: string; to: string }): VNode {
  const { reach, value: report } = useAnswer<PlanReport>('diff', { from, to });
  return (
    <Reached reach={reach} what="the diff" known={report !== undefined}>
      {report?.changes.length === 0 && <Empty>The two configs give a node the same.</Empty>}
      {report && report.changes.length > 0 && (
        <section class="card" aria-label="Cost">
          <strong>{report.total}</strong>
          {report.notes.map((note) => (
            <p key={note} class="muted">
              {note}
            </p>
          ))}
        </section>
      )}
      {report?.changes.map((change, index) => (
        <Change key={`${from} ${to} ${index}`} change={change} open={report.changes.length <= MOST_OPEN} />
      ))}
    </Reached>
  );
}

function Change({
  change: { kind, name, change, source, cost, rule, lines },
  open,
}: {
  change: ChangeReport;
  open: boolean;
}): VNode {
  const [tone, mark] = MARKS[change];
  return (
    <section class="card" aria-label={`${kind} ${name}`}>
      <div class="line">
        <span class={`badge ${tone}`}>
          {mark} {change}
        </span>
        <span class="muted">{kind}</span>
        <h2>
          <code>{name}</code>
        </h2>
      </div>
      <Facts
        of={{
          'Responsible config': source ? <code>{source}</code> : 'not on record',
          Cost: cost,
          Rule: rule,
        }}
      />
      {lines.length > 0 && (
        <details open={open}>
          <summary>What differs</summary>
          <pre>
            {lines.map((line, index) => (
              <span key={index} class={LINE_CLASSES.get(line.charAt(0))}>
                {`${line}\n`}
              </span>
            ))}
          </pre>
        </details>
      )}
    </section>
  );
}
