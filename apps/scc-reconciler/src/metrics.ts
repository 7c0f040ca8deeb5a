import type { SccBaseline } from '@hostkeel/api';
import type { Cached } from '@hostkeel/kube';
import { counter, gauge, type Metrics, type Sample } from '@hostkeel/service';

/** The gauge comes from the stored statuses, so all replicas agree. Returns the function that counts an event. */
export function sccMetrics(metrics: Metrics, baselines: Cached<SccBaseline>): (reason: string) => void {
  gauge(
    metrics,
    'hostkeel_scc_modified',
    'Whether an SCC differs from the manifest in its baseline.',
    ['baseline', 'scc'],
    () =>
      baselines
        .list()
        .flatMap(({ metadata, status }) =>
          (status?.sccs ?? []).map(({ name, modifiedFields }): Sample => [
            { baseline: metadata.name, scc: name },
            modifiedFields ? 1 : 0,
          ]),
        ),
  );
  const events = counter(
    metrics,
    'hostkeel_scc_events_total',
    'The events that this replica has reported about SCCs, such as SccOverwritten.',
    ['reason'],
  );
  return (reason) => events.inc({ reason });
}
