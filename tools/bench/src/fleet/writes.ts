import type { Cluster } from '@hostkeel/local-cluster';

/** How many write requests there were, by `resource` or `resource/subresource`. Those that were refused have a key of their own. */
export type Writes = ReadonlyMap<string, number>;

export const REFUSED = ' refused';

/** A TokenReview stores nothing, and the lease is the API server's own. */
const UNCOUNTED = ['tokenreviews', 'leases'];

/** Counts by the API server's own metrics. */
export async function writesDuring<T>(cluster: Cluster, work: () => Promise<T>): Promise<[T, Writes]> {
  const before = await writesSoFar(cluster);
  const result = await work();
  const counts = [...(await writesSoFar(cluster))].map(
    ([key, count]) => [key, count - (before.get(key) ?? 0)] as const,
  );
  return [result, new Map(counts.filter(([, count]) => count > 0))];
}

async function writesSoFar(cluster: Cluster): Promise<Writes> {
  return parseWrites(await cluster.kubectl(['get', '--raw', '/metrics']));
}

function parseWrites(metrics: string): Writes {
  const writes = new Map<string, number>();
  const line =
    /^apiserver_request_total\{code="(\d+)".*\bresource="(\w+)".*subresource="(\w*)",verb="(?:POST|PUT|PATCH|APPLY|DELETE)".* (\S+)$/gm;
  for (const [, code, resource = '', subresource, count] of metrics.matchAll(line)) {
    const key =
      (subresource ? `${resource}/${subresource}` : resource) + (code?.startsWith('2') ? '' : REFUSED);
    if (!UNCOUNTED.includes(resource)) writes.set(key, (writes.get(key) ?? 0) + Number(count));
  }
  return writes;
}

export function total(writes: Writes): number {
  return [...writes.values()].reduce((sum, count) => sum + count, 0);
}

export function describeWrites(writes: Writes): string {
  return [...writes].map(([key, count]) => `${count} ${key}`).join(', ') || 'no writes';
}
