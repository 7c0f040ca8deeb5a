import { count, type NodeDetails, type NodeEvent, type NodeRow, type UpdateRow } from '@hostkeel/overview';
import type { VNode } from 'preact';
import { useAnswer } from '../api.js';
import { Card, ConfigName, Facts, Message, Table } from '../parts/fields.js';
import { Badge, Icon } from '../parts/icon.js';
import { NODE_LOOKS, STEP_LOOKS, STEP_NAMES } from '../parts/looks.js';
import { Empty, Reached } from '../parts/notices.js';
import { Elapsed, Time } from '../parts/time.js';
import { href } from '../route.js';
import type { ViewProps } from './view.js';

const REFRESH_MS = 2000;

export function NodeView({ fleet: { nodes, pools }, parameters: { name = '' } }: ViewProps): VNode {
  const node = nodes.rows.get(name);
  return (
    <Reached reach={nodes.reach} what="the nodes" known={node !== undefined}>
      {node ? (
        <Node node={node} target={pools.rows.get(node.pool ?? '')?.target} />
      ) : (
        <Empty>
          The cluster has no such node. <a href={href('nodes')}>Show all nodes</a>
        </Empty>
      )}
    </Reached>
  );
}

function Node({ node, target }: { node: NodeRow; target?: string }): VNode {
  const { name, state, message, pool, zone, current, update, drift } = node;
  const { reach, value: details } = useAnswer<NodeDetails>('node', { name }, REFRESH_MS);
  return (
    <>
      <section class="card" aria-label="State">
        <p class="lead">
          <Badge {...NODE_LOOKS[state]} /> <Message text={`${name} ${message}`} />
        </p>
        <Facts
          of={{
            Pool: pool && <a href={href('nodes', { pool })}>{pool}</a>,
            Zone: zone,
            Runs: current && <ConfigName name={current} />,
            Target: target && target !== current && <ConfigName name={target} />,
            Difference: current && target && target !== current && (
              <a href={href('diff', { from: current, to: target })}>What changes</a>
            ),
          }}
        />
      </section>
      <div class="halves">
        <div>
          <Card title="Steps">
            {update?.steps.length ? (
              <Steps update={update} />
            ) : (
              <p class="muted">It has had no update yet.</p>
            )}
          </Card>
          <Card title="Drift">
            {drift ? <Drift drift={drift} /> : <p class="muted">Its agent reports no drift.</p>}
          </Card>
          {details && <Events events={details.events} />}
        </div>
        <div>
          <Reached reach={reach} what="its details" known={details !== undefined}>
            {details && <Explanation details={details} />}
          </Reached>
        </div>
      </div>
    </>
  );
}

function Steps({ update: { config, cost, steps } }: { update: UpdateRow }): VNode {
  return (
    <>
      <Facts of={{ To: <ConfigName name={config} />, Cost: cost }} />
      <Table columns={['Step', 'Outcome', 'Started', 'Took']}>
        {steps.map(({ name, outcome, started, ended }) => (
          <tr key={name}>
            <th scope="row">{STEP_NAMES[name]}</th>
            <td>
              <Badge {...STEP_LOOKS[outcome]} />
            </td>
            <td>
              <Time at={started} />
            </td>
            <td>{ended || outcome === 'running' ? <Elapsed from={started} to={ended} /> : '–'}</td>
          </tr>
        ))}
      </Table>
    </>
  );
}

function Drift({ drift }: { drift: NonNullable<NodeRow['drift']> }): VNode {
  const more = drift.count - drift.first.length;
  return (
    <ul class="plain">
      {drift.first.map(({ path, problem }) => (
        <li key={path}>
          <code>{path}</code> {problem}
        </li>
      ))}
      {more > 0 && <li class="muted">And {count(more, 'more path')}.</li>}
    </ul>
  );
}

function Explanation({
  details: { lastError, state, next, membership, notes },
}: {
  details: NodeDetails;
}): VNode {
  return (
    <>
      <Card title="Last error">
        {lastError ? (
          <>
            <p class="callout bad">
              <Message text={lastError.message} />
            </p>
            <Facts
              of={{
                At: lastError.time && <Time at={lastError.time} />,
                Taking: lastError.config && <ConfigName name={lastError.config} />,
              }}
            />
          </>
        ) : (
          <p class="muted">None is on record.</p>
        )}
      </Card>
      <Card title="What to do">
        {next.map((text) => (
          <Advice key={text} text={text} />
        ))}
      </Card>
      <Card title="Why">
        {[...state, ...membership].map((text) => (
          <p key={text}>
            <Message text={text} />
          </p>
        ))}
        {notes.map((note) => (
          <p key={note} class="muted">
            {note}
          </p>
        ))}
      </Card>
    </>
  );
}

/** A command ends its sentence, and is set apart to be copied. */
function Advice({ text }: { text: string }): VNode {
  const [, words = text, command] = /^(.*?:) ((?:hostkeel|kubectl|rm) .*)$/.exec(text) ?? [];
  return (
    <p>
      <Message text={words} />
      {command && <code class="command">{command}</code>}
    </p>
  );
}

function Events({ events }: { events: NodeEvent[] }): VNode {
  return (
    <Card title="Events">
      {events.length === 0 ? (
        <p class="muted">
          None. A change with no drain has none, and the cluster keeps them for about an hour.
        </p>
      ) : (
        <Table columns={['Time', 'Reason', 'Message']}>
          {events.map(({ time, warning, reason, message }, index) => (
            <tr key={index}>
              <td>
                <Time at={time} />
              </td>
              <td class="whole">
                {warning && <Icon shape="warning" />} {reason}
              </td>
              <td>
                <Message text={message} />
              </td>
            </tr>
          ))}
        </Table>
      )}
    </Card>
  );
}
