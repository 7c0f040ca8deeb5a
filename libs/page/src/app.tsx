import type { Fleet } from '@hostkeel/overview';
import type { ComponentType, VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { type Link, useAnswer, useFleet } from './api.js';
import { Empty, Notice } from './parts/notices.js';
import { ThemeChoice } from './parts/theme.js';
import { href, useRoute } from './route.js';
import { BuildView } from './views/build.js';
import { BuildsView } from './views/builds.js';
import { DiffView } from './views/diff.js';
import { NodeView } from './views/node.js';
import { NodesView } from './views/nodes.js';
import { PoolsView } from './views/pools.js';
import { SccsView } from './views/sccs.js';
import { TimelineView } from './views/timeline.js';
import type { ViewProps } from './views/view.js';

/** One that is `under` another has no tab of its own, and takes its title from the parameter `name`. */
const VIEWS = new Map<string, { title: string; View: ComponentType<ViewProps>; under?: string }>([
  ['pools', { title: 'Pools', View: PoolsView }],
  ['nodes', { title: 'Nodes', View: NodesView }],
  ['node', { title: 'Node', View: NodeView, under: 'nodes' }],
  ['timeline', { title: 'Timeline', View: TimelineView }],
  ['diff', { title: 'Diff', View: DiffView }],
  ['builds', { title: 'Builds', View: BuildsView }],
  ['build', { title: 'Build', View: BuildView, under: 'builds' }],
  ['sccs', { title: 'SCCs', View: SccsView }],
]);

export function App(): VNode {
  const { fleet, link } = useFleet();
  const { view, parameters } = useRoute();
  const cluster = useAnswer<{ server: string }>('cluster').value;
  const shown = VIEWS.get(view);
  const title = [shown?.title ?? 'Not found', ...(shown?.under ? [parameters.name] : [])].join(' ');

  // As on a new page, the keyboard and a screen reader start at the heading.
  const heading = useRef<HTMLHeadingElement>(null);
  const first = useRef(true);
  useLayoutEffect(() => {
    document.title = `${title} · Hostkeel`;
    if (!first.current) heading.current?.focus();
    first.current = false;
  }, [title]);

  return (
    <>
      <button class="skip" onClick={() => heading.current?.focus()}>
        Skip to the content
      </button>
      <header class="top">
        <span class="brand">Hostkeel</span>
        <nav aria-label="Views">
          {[...VIEWS].flatMap(([name, { title: label, under }]) =>
            under ? (
              []
            ) : (
              <a
                key={name}
                href={href(name)}
                aria-current={name === (shown?.under ?? view) ? 'page' : undefined}
              >
                {label}
              </a>
            ),
          )}
        </nav>
        <span class="cluster muted">{cluster?.server}</span>
        <Connection fleet={fleet} link={link} />
        <ThemeChoice />
      </header>
      <main>
        <h1 ref={heading} tabIndex={-1}>
          {title}
        </h1>
        {link === 'lost' && (
          <Notice tone="bad" title="Disconnected from hostkeel ui">
            The command has stopped, or cannot be reached. This is the last that it sent.
          </Notice>
        )}
        {link === 'expired' && (
          <Notice tone="bad" title="This URL has expired">
            hostkeel ui was started again. Open the URL that it printed.
          </Notice>
        )}
        {shown ? <shown.View fleet={fleet} parameters={parameters} /> : <Empty>There is no such view.</Empty>}
      </main>
    </>
  );
}

function Connection({ fleet, link }: { fleet: Fleet; link: Link }): VNode {
  const { state } = fleet.pools.reach;
  const [tone, text] =
    link === 'lost' || link === 'expired' || state === 'disconnected'
      ? ['bad', 'Disconnected']
      : state === 'loading'
        ? ['quiet', 'Connecting']
        : Object.values(fleet).some(({ reach }) => reach.state === 'live')
          ? ['good', 'Live']
          : ['warn', 'No access'];
  return (
    <span role="status" class={`badge ${tone}`}>
      {text}
    </span>
  );
}
