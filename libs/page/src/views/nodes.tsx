import { count, countStates, type NodeRow, searchNodes, zonesOf } from '@hostkeel/overview';
import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { Card, Choice, Message } from '../parts/fields.js';
import { Badge, Icon } from '../parts/icon.js';
import { NODE_LOOKS } from '../parts/looks.js';
import { Empty, Reached } from '../parts/notices.js';
import { href, refine } from '../route.js';
import { useSorted, type ViewProps } from './view.js';
import { ZoneGrid } from './zone-grid.js';

/** With more than this, a cell has no room for its name. */
const MOST_NAMED = 120;
const MOST_SINGLED_OUT = 5;

export function NodesView({ fleet, parameters: { pool = '', state, q = '' } }: ViewProps): VNode {
  const all = useSorted(fleet.nodes);
  const pools = useSorted(fleet.pools).map(({ name }) => [name, name] as const);
  const found = searchNodes(pool ? all.filter((node) => node.pool === pool) : all, q);
  const shown = state ? found.filter((node) => node.state === state) : found;
  return (
    <Reached reach={fleet.nodes.reach} what="the nodes" known={all.length > 0}>
      <div class="controls">
        <Search query={q} />
        <Choice
          label="Pool"
          value={pool}
          options={[['', 'All pools'], ...pools]}
          onChoose={(name) => refine({ pool: name })}
        />
        <div class="chips" role="group" aria-label="State">
          <button class="badge quiet" aria-pressed={!state} onClick={() => refine({ state: undefined })}>
            All {count(found.length)}
          </button>
          {countStates(found).map(([each, number]) => (
            <button
              key={each}
              class={`badge ${NODE_LOOKS[each].tone}`}
              aria-pressed={each === state}
              onClick={() => refine({ state: each === state ? undefined : each })}
            >
              <Icon shape={NODE_LOOKS[each].shape} />
              {NODE_LOOKS[each].label} {count(number)}
            </button>
          ))}
        </div>
      </div>
      {all.length === 0 && <Empty>The cluster has no nodes.</Empty>}
      {all.length > 0 && shown.length === 0 && (
        <Empty>
          No node matches. <a href={href('nodes')}>Show all {count(all.length, 'node')}</a>
        </Empty>
      )}
      <div class="with-aside">
        <div>
          {zonesOf(shown).map((zone) => (
            <ZoneGrid key={zone.name ?? ''} zone={zone} named={shown.length <= MOST_NAMED} />
          ))}
        </div>
        <Attention nodes={shown} />
      </div>
    </Reached>
  );
}

function Search({ query }: { query: string }): VNode {
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    function focusOnSlash(event: KeyboardEvent): void {
      if (event.key !== '/' || event.target === input.current) return;
      event.preventDefault();
      input.current?.focus();
    }
    addEventListener('keydown', focusOnSlash);
    return () => removeEventListener('keydown', focusOnSlash);
  }, []);
  return (
    <label class="field">
      <span>Search (press /)</span>
      <input
        ref={input}
        type="search"
        placeholder="Name, zone, config or error"
        value={query}
        onInput={({ currentTarget }) => refine({ q: currentTarget.value })}
      />
    </label>
  );
}

/** One cell among thousands is easy to miss. It stands beside the grid, which so never moves. */
function Attention({ nodes }: { nodes: readonly NodeRow[] }): VNode | null {
  const troubled = (['failed', 'draining', 'away', 'held', 'drifted'] as const).flatMap((state) =>
    nodes.filter((node) => node.state === state),
  );
  if (nodes.length === 0) return null;
  return (
    <Card title="To look at">
      {troubled.length === 0 && <p class="muted">No node here has failed, drifted or is out of service.</p>}
      <ul class="plain">
        {troubled.slice(0, MOST_SINGLED_OUT).map(({ name, state, message }) => (
          <li key={name}>
            <Badge {...NODE_LOOKS[state]} /> <a href={href('node', { name })}>{name}</a>
            <span class="clamped">
              <Message text={message} />
            </span>
          </li>
        ))}
      </ul>
      {troubled.length > MOST_SINGLED_OUT && (
        <p class="muted">
          And {count(troubled.length - MOST_SINGLED_OUT)} more. Choose a state to narrow them down.
        </p>
      )}
    </Card>
  );
}
