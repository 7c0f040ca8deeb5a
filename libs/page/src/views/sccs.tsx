import { type BaselineRow, count, type SccRow } from '@hostkeel/overview';
import type { VNode } from 'preact';
import { Message, Table } from '../parts/fields.js';
import { Badge } from '../parts/icon.js';
import { Empty, Reached } from '../parts/notices.js';
import { useSorted, type ViewProps } from './view.js';

export function SccsView({ fleet }: ViewProps): VNode {
  const baselines = useSorted(fleet.baselines);
  return (
    <Reached reach={fleet.baselines.reach} what="the SCCs" known={baselines.length > 0}>
      {baselines.length === 0 && (
        <Empty>No SCC is looked after. An SCCBaseline names those that should be.</Empty>
      )}
      {baselines.map((baseline) => (
        <Baseline key={baseline.name} baseline={baseline} />
      ))}
    </Reached>
  );
}

const isSettled = ({ state }: SccRow): boolean => state === 'InSync' || state === 'Deleted';

function Baseline({ baseline: { name, mode, message, sccs } }: { baseline: BaselineRow }): VNode {
  const settled = sccs.filter(isSettled);
  return (
    <section class="card" aria-label={`Baseline ${name}`}>
      <div class="line">
        <h2>{name}</h2>
        <span class="muted">SCCBaseline in mode {mode}</span>
      </div>
      <p>
        <Message text={message} />
      </p>
      {sccs
        .filter((scc) => !isSettled(scc))
        .map((scc) => (
          <Scc key={scc.name} scc={scc} />
        ))}
      {settled.length > 0 && (
        <p class="part">
          <Badge tone="good" shape="check" label={`${count(settled.length)} as declared`} />{' '}
          {settled.map((scc) => (scc.state === 'Deleted' ? `${scc.name} (deleted)` : scc.name)).join(', ')}
        </p>
      )}
    </section>
  );
}

function Scc({ scc: { name, state, message, fields } }: { scc: SccRow }): VNode {
  return (
    <section class="part" aria-label={`SCC ${name}`}>
      <div class="line">
        <h3>{name}</h3>
        <Badge tone="warn" shape={state === 'Modified' ? 'unequal' : 'warning'} label={state} />
        {message && <Message text={message} />}
      </div>
      {fields.length > 0 && (
        <Table columns={['Field', 'In the manifest', 'In the cluster']}>
          {fields.map(({ field, desired, live }) => (
            <tr key={field}>
              <th scope="row">{field}</th>
              <td>
                <code>{desired}</code>
              </td>
              <td>
                <code>{live}</code>
              </td>
            </tr>
          ))}
        </Table>
      )}
    </section>
  );
}
