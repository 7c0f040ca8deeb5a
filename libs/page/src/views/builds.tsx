import type { BuildRow } from '@hostkeel/overview';
import type { VNode } from 'preact';
import { Message, Table } from '../parts/fields.js';
import { Badge } from '../parts/icon.js';
import { buildLook } from '../parts/looks.js';
import { Empty, Reached } from '../parts/notices.js';
import { Elapsed, Time } from '../parts/time.js';
import { href } from '../route.js';
import { useSorted, type ViewProps } from './view.js';

export function BuildsView({ fleet }: ViewProps): VNode {
  const builds = useSorted(fleet.builds).toSorted((a, b) => Date.parse(b.created) - Date.parse(a.created));
  return (
    <Reached reach={fleet.builds.reach} what="the builds" known={builds.length > 0}>
      {builds.length === 0 ? (
        <Empty>There are no builds. A MachineOSConfig makes a pool build its OS image.</Empty>
      ) : (
        <div class="card">
          <Table columns={['Build', 'State', 'MachineOSConfig', 'Created', 'Took', 'Message']}>
            {builds.map((build) => (
              <tr key={build.name}>
                <th scope="row" class="whole">
                  <a href={href('build', { name: build.name })}>{build.name}</a>
                </th>
                <td>
                  <Badge {...buildLook(build)} />
                </td>
                <td>{build.osConfig}</td>
                <td>
                  <Time at={build.created} />
                </td>
                <td class="whole">
                  <BuildLength build={build} />
                </td>
                <td class="wide">
                  <Message text={build.message} />
                </td>
              </tr>
            ))}
          </Table>
        </div>
      )}
    </Reached>
  );
}

export function BuildLength({ build: { state, started, ended } }: { build: BuildRow }): VNode {
  return started && (ended || state === 'Building') ? <Elapsed from={started} to={ended} /> : <>–</>;
}
