import { randomBytes } from 'node:crypto';
import { type Happening, type KubeObject, type Resource, shorten, typeMeta } from '@hostkeel/api';
import type { KubeClient } from './client.js';

const MAX_MESSAGE_LENGTH = 1024;
const MAX_PREFIX_LENGTH = 200;

interface StoredEvent extends KubeObject, Record<string, unknown> {
  type?: string;
  reason?: string;
  message?: string;
  lastTimestamp?: string | null;
}

const Events: Resource<StoredEvent> = {
  group: '',
  version: 'v1',
  kind: 'Event',
  plural: 'events',
};

export type { Happening };

/** What anyone has recorded about a cluster-scoped object, oldest first. */
export async function readEvents(
  kube: KubeClient,
  kind: string,
  name: string,
): Promise<(Required<Happening> & { time: string })[]> {
  const fieldSelector = `involvedObject.kind=${kind},involvedObject.name=${name}`;
  return (await kube.list(Events, { namespace: 'default', fieldSelector }))
    .map(({ metadata, type, reason = '', message = '', lastTimestamp }) => ({
      time: lastTimestamp ?? metadata.creationTimestamp ?? '',
      warning: type === 'Warning',
      reason,
      message,
    }))
    .sort((a, b) => Date.parse(a.time) - Date.parse(b.time));
}

/** Writes Kubernetes events, which takes the right to create them. Record changes, not states: it folds no repeats. */
export class EventRecorder {
  constructor(
    private readonly kube: Pick<KubeClient, 'create'>,
    private readonly component: string,
    private readonly onError: (error: unknown) => void,
  ) {}

  /** Records them in order, and makes nobody wait. */
  emit(resource: Resource, object: KubeObject, happenings: readonly Happening[]): void {
    void (async () => {
      for (const happening of happenings) await this.record(resource, object, happening);
    })();
  }

  /** Never fails, since no work depends on an event. Those of cluster-scoped objects go to the namespace `default`. */
  async record(resource: Resource, { metadata }: KubeObject, happening: Happening): Promise<void> {
    const { name, namespace, uid } = metadata;
    const now = new Date().toISOString();
    const prefix = name.slice(0, MAX_PREFIX_LENGTH).replace(/[.-]+$/, '');
    // The time comes first, so that events of one second are listed in order.
    const suffix = Date.now().toString(16) + randomBytes(3).toString('hex');
    await this.kube
      .create(Events, {
        metadata: { name: `${prefix}.${suffix}`, namespace: namespace ?? 'default' },
        involvedObject: { ...typeMeta(resource), name, namespace, uid },
        type: happening.warning ? 'Warning' : 'Normal',
        reason: happening.reason,
        message: shorten(happening.message, MAX_MESSAGE_LENGTH),
        source: { component: this.component },
        reportingComponent: this.component,
        firstTimestamp: now,
        lastTimestamp: now,
        count: 1,
      })
      .catch(this.onError);
  }
}
