import type { BaselineRow, BuildRow, ConfigRow, NodeRow, PoolRow } from './rows.js';

export interface Rows {
  pools: PoolRow;
  nodes: NodeRow;
  configs: ConfigRow;
  builds: BuildRow;
  baselines: BaselineRow;
}
export type Topic = keyof Rows;

/** Why something cannot be shown. `absent` is a kind that the cluster does not serve, or an object that it lacks. */
export interface Trouble {
  state: 'forbidden' | 'absent' | 'disconnected';
  message: string;
}
export type Reach = Trouble | { state: 'loading' | 'live' };

/** All that is known of one topic. While it is disconnected, the rows are the last that were seen. */
export interface Listing<Row> {
  reach: Reach;
  rows: ReadonlyMap<string, Row>;
}
export type Fleet = { [T in Topic]: Listing<Rows[T]> };

export interface ListingChange<Row> {
  reach: Reach;
  put: Row[];
  gone: string[];
}
/** One message of the feed. The first on each connection is the way from `NO_FLEET`. */
export type FleetChange = { [T in Topic]?: ListingChange<Rows[T]> };

const loading = { reach: { state: 'loading' }, rows: new Map<string, never>() } as const;
export const NO_FLEET: Fleet = {
  pools: loading,
  nodes: loading,
  configs: loading,
  builds: loading,
  baselines: loading,
};
const TOPICS = Object.keys(NO_FLEET) as Topic[];

type Named = { name: string };

const same = (a: unknown, b: unknown): boolean => a === b || JSON.stringify(a) === JSON.stringify(b);

/** Undefined if nothing differs. */
export function changeBetween(before: Fleet, after: Fleet): FleetChange | undefined {
  const changes = TOPICS.flatMap((topic) => {
    const [was, is]: [Listing<Named>, Listing<Named>] = [before[topic], after[topic]];
    const put = [...is.rows.values()].filter((row) => !same(row, was.rows.get(row.name)));
    const gone = [...was.rows.keys()].filter((name) => !is.rows.has(name));
    const differs = put.length + gone.length > 0 || !same(was.reach, is.reach);
    return differs ? [[topic, { reach: is.reach, put, gone }] as const] : [];
  });
  return changes.length > 0 ? Object.fromEntries(changes) : undefined;
}

/** Listings and rows that have not changed keep their identity, so the page does not draw them again. */
export function withChange(fleet: Fleet, change: FleetChange): Fleet {
  const listings = TOPICS.map((topic) => {
    const news: ListingChange<Named> | undefined = change[topic];
    if (!news) return [topic, fleet[topic]];
    const rows = new Map<string, Named>(fleet[topic].rows);
    for (const name of news.gone) rows.delete(name);
    for (const row of news.put) rows.set(row.name, row);
    return [topic, { reach: news.reach, rows }];
  });
  return Object.fromEntries(listings) as Fleet;
}
