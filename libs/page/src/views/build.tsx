import type { BuildLog, BuildRow } from '@hostkeel/overview';
import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import { useAnswer } from '../api.js';
import { Card, ConfigName, Facts, Message } from '../parts/fields.js';
import { Badge } from '../parts/icon.js';
import { buildLook } from '../parts/looks.js';
import { Empty, Reached } from '../parts/notices.js';
import { Time } from '../parts/time.js';
import { href } from '../route.js';
import { BuildLength } from './builds.js';
import type { ViewProps } from './view.js';

const REFRESH_MS = 2000;

export function BuildView({ fleet: { builds }, parameters: { name = '' } }: ViewProps): VNode {
  const build = builds.rows.get(name);
  return (
    <Reached reach={builds.reach} what="the builds" known={build !== undefined}>
      {build ? (
        <Build key={name} build={build} />
      ) : (
        <Empty>
          The cluster has no such build. Old ones are pruned. <a href={href('builds')}>Show all builds</a>
        </Empty>
      )}
    </Reached>
  );
}

function Build({ build }: { build: BuildRow }): VNode {
  const { name, state, message, osConfig, config, started, image } = build;
  const over = state === 'Succeeded' || state === 'Failed' || state === 'Interrupted';
  const { reach, value: log } = useAnswer<BuildLog>('log', { name }, over ? undefined : REFRESH_MS);
  // The pod of a build that succeeds is deleted, and its log with it.
  const seen = useRef<BuildLog['sections']>([]);
  if (log?.sections.length) seen.current = log.sections;
  return (
    <>
      <section class="card" aria-label="State">
        <p class="lead">
          <Badge {...buildLook(build)} /> <Message text={message} />
        </p>
        <Facts
          of={{
            MachineOSConfig: osConfig,
            Config: config && <ConfigName name={config} />,
            Started: started && <Time at={started} />,
            Took: started && <BuildLength build={build} />,
            Image: image && <code>{image}</code>,
          }}
        />
      </section>
      <Reached reach={reach} what="the log" known={log !== undefined}>
        {log?.note && <p class="callout quiet">{log.note}</p>}
        {log?.sections.length === 0 && !log.note && <Empty>The build has printed nothing yet.</Empty>}
        {seen.current.map(({ title, text }) => (
          <Card key={title} title={title}>
            <div class="log" tabIndex={0} role="log" aria-label={`Log of ${title}`}>
              <pre>{text}</pre>
            </div>
          </Card>
        ))}
      </Reached>
    </>
  );
}
