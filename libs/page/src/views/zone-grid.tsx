import { cellAfter, count, countStates, type NodeRow, shortenHashes, type Zone } from '@hostkeel/overview';
import type { VNode } from 'preact';
import { memo } from 'preact/compat';
import { useState } from 'preact/hooks';
import { NODE_LOOKS } from '../parts/looks.js';
import { href } from '../route.js';

/** A zone is one stop for the Tab key, and the arrow keys move within it. */
export function ZoneGrid({
  zone: { name = 'No zone', nodes },
  named,
}: {
  zone: Zone;
  named: boolean;
}): VNode {
  const [chosen, setChosen] = useState<string>();
  const stop = nodes.find((node) => node.name === chosen) ?? nodes[0];
  const counts = countStates(nodes).map(
    ([state, number]) => `${count(number)} ${NODE_LOOKS[state].label.toLowerCase()}`,
  );
  return (
    <section class="card zone" aria-label={name}>
      <div class="line">
        <h2>{name}</h2>
        <span class="muted">{counts.join(' · ')}</span>
      </div>
      <div
        class={named ? 'cells named' : 'cells'}
        onFocusIn={({ target }) => setChosen((target as HTMLElement).dataset.node)}
        onKeyDown={(event) => moveFocus(event, event.currentTarget)}
      >
        {nodes.map((node) => (
          <Cell key={node.name} node={node} named={named} stop={node === stop} />
        ))}
      </div>
      {!named && stop && <p class="focused">{describe(stop)}</p>}
    </section>
  );
}

function moveFocus(event: KeyboardEvent, grid: HTMLElement): void {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const cells = [...grid.children] as HTMLElement[];
  const columns = getComputedStyle(grid).gridTemplateColumns.split(' ').length;
  const next = cellAfter(event.key, cells.indexOf(event.target as HTMLElement), cells.length, columns);
  if (next === undefined) return;
  event.preventDefault();
  cells[next]?.focus();
}

function describe({ name, message }: NodeRow): string {
  return `${name} ${shortenHashes(message)}`;
}

/** One element for each node, since there may be 5,000. */
const Cell = memo(({ node, named, stop }: { node: NodeRow; named: boolean; stop: boolean }) => {
  const { tone, shape, label } = NODE_LOOKS[node.state];
  return (
    <a
      class={`cell ${tone} ${shape}`}
      href={href('node', { name: node.name })}
      data-node={node.name}
      tabIndex={stop ? 0 : -1}
      aria-label={`${node.name}: ${label}`}
      title={describe(node)}
    >
      {named && (
        <span>
          <b>{node.name}</b>
          <small>{label}</small>
        </span>
      )}
    </a>
  );
});
