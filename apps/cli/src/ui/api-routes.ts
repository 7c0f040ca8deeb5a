import type { KubeClient } from '@hostkeel/kube';
import type { Trouble } from '@hostkeel/overview';
import { readBuildLog } from './data/builds.js';
import { diffConfigs } from './data/config-diff.js';
import { feedRoute } from './feed.js';
import { readNodeDetails } from './node-details.js';
import { toSafeJson } from './safe-json.js';
import { type Route, send } from './server.js';
import { troubleOf } from './trouble.js';
import { watchFleet } from './watches.js';

const STATUS = { forbidden: 403, absent: 404, disconnected: 502 };

/** What the page reads. It is no interface for other programs, which have "-o json". */
export function apiRoutes(kube: KubeClient, signal: AbortSignal): [string, Route][] {
  const watches = watchFleet(kube, signal);
  return [
    ['/api/feed', feedRoute(watches, signal)],
    ['/api/cluster', json([], '', () => Promise.resolve({ server: new URL(kube.connection.server).host }))],
    [
      '/api/node',
      json(['name'], 'The cluster has no such node.', (name) => readNodeDetails(kube, watches, name)),
    ],
    ['/api/log', json(['name'], 'The cluster has no such build.', (name) => readBuildLog(kube, name))],
    [
      '/api/diff',
      json(
        ['from', 'to'],
        'One of the two configs is no longer in the cluster. Choose another.',
        (from, to) => diffConfigs(kube, from, to),
      ),
    ],
  ];
}

/** Calls `read` with the named parameters, each of which names an object. A failure is sent as a Trouble. */
function json(
  parameters: string[],
  ifMissing: string,
  read: (...names: string[]) => Promise<object | undefined>,
): Route {
  return async (query, response) => {
    const fail = (trouble: Trouble): void =>
      send(response, STATUS[trouble.state], 'application/json', toSafeJson(trouble));
    const names = parameters.map((parameter) => query.get(parameter) ?? '');
    try {
      // An empty name would make the request a list, and one of dots would leave its path.
      const found = names.every((name) => /^\w/.test(name)) ? await read(...names) : undefined;
      if (found) send(response, 200, 'application/json', toSafeJson(found));
      else fail({ state: 'absent', message: ifMissing });
    } catch (error) {
      fail(troubleOf(error));
    }
  };
}
