import {
  BUILDS_NAMESPACE,
  type KubeObject,
  type Resource,
  SccBaselines,
  Sccs,
  type Secret,
  Secrets,
} from '@hostkeel/api';
import { CANONICAL_LABEL, ORIGINAL_LABEL } from '@hostkeel/credentials';
import type { KubeClient } from '@hostkeel/kube';
import { Testbed } from '../fleet/testbed.js';
import { type Context, type Figure, median } from '../figure.js';

const TRIALS = 100;

/** From sending a write to the watch event of the answer to it. The floor is the write alone. */
async function reactionTime<T extends KubeObject>(
  what: string,
  kube: KubeClient,
  resource: Resource<T>,
  write: (trial: number) => Promise<T>,
  isAnswer: (object: T, trial: number) => boolean,
): Promise<Figure[]> {
  const [times, writes]: [number[], number[]] = [[], []];
  for (let trial = 1; trial <= TRIALS; trial++) {
    const started = performance.now();
    const { namespace, resourceVersion = '' } = (await write(trial)).metadata;
    writes.push(performance.now() - started);
    const patience = AbortSignal.timeout(30_000);
    for await (const { object } of kube.watch(resource, { namespace }, resourceVersion, patience))
      if (isAnswer(object, trial)) break;
    patience.throwIfAborted();
    times.push(performance.now() - started);
  }
  return [
    { what: `${what}, median`, value: median(times), unit: 'ms', floor: median(writes) },
    { what: `${what}, longest`, value: Math.max(...times), unit: 'ms' },
  ];
}

export function sccRepair(context: Context): Promise<Figure[]> {
  const manifest = {
    apiVersion: 'security.openshift.io/v1',
    kind: 'SecurityContextConstraints',
    metadata: { name: 'app' },
    runAsUser: { type: 'MustRunAsNonRoot' },
    seLinuxContext: { type: 'MustRunAs' },
    volumes: ['configMap', 'secret'],
  };
  return Testbed.run(context, { nodes: 0, scc: true }, async (bed) => {
    const { kube } = bed;
    await kube.create(SccBaselines, {
      metadata: { name: 'bench' },
      spec: { mode: 'Strict', manifests: [manifest] },
    });
    await bed.until(() => kube.get(Sccs, 'app'));
    return reactionTime(
      'SCC edited to edit undone',
      kube,
      Sccs,
      () => kube.patch(Sccs, { name: 'app' }, { allowHostPID: true }),
      (scc) => scc.allowHostPID === false,
    );
  });
}

export function secretCopy(context: Context): Promise<Figure[]> {
  const namespace = BUILDS_NAMESPACE;
  const auths = (trial: number): object => ({ 'reg.example': { auth: btoa(`bob:${trial}`) } });
  const original = (trial: number): Secret => ({
    metadata: { name: 's', namespace },
    type: 'kubernetes.io/dockercfg',
    data: { '.dockercfg': btoa(JSON.stringify(auths(trial))) },
  });
  const copied = (trial: number): string => btoa(JSON.stringify({ auths: auths(trial) }));
  const options = { nodes: 0, builds: true, replicas: { 'secret-canonicalizer': 2 } };
  return Testbed.run(context, options, async ({ kube }) => {
    await kube.create(Secrets, original(0));
    // The copy that the first build would leave. From then on, the service keeps it current.
    const labels = {
      [CANONICAL_LABEL]: '',
      [ORIGINAL_LABEL]: 's',
    };
    await kube.create(Secrets, {
      metadata: { name: 's-canonical', namespace, labels },
      type: 'kubernetes.io/dockerconfigjson',
      data: { '.dockerconfigjson': copied(0) },
    });
    return reactionTime(
      'Registry secret changed to canonical copy changed',
      kube,
      Secrets,
      (trial) => kube.replace(Secrets, original(trial)),
      (secret, trial) => secret.data?.['.dockerconfigjson'] === copied(trial),
    );
  });
}
