import { isDeepStrictEqual } from 'node:util';
import { BUILDS_NAMESPACE, type Resource, SccBaselines, Sccs, Secrets } from '@hostkeel/api';
import { type KubeClient, unless } from '@hostkeel/kube';
import { nth, Random } from './random.js';
import type { Stage } from './stage.js';
import { expectNone } from './trial.js';

const LONGEST_REST_MS = 4000;
const POLL_MS = 500;

/** An object that a service keeps right. */
export interface Kept {
  name: string;
  kind: 'secrets' | 'sccs';
  create: () => Promise<unknown>;
  /** Ways to make it wrong. */
  upsets: (() => Promise<unknown>)[];
  problems: () => Promise<string[]>;
}

const base64 = (text: string): string => Buffer.from(text).toString('base64');

function keptSecret(kube: KubeClient, name: string): Kept {
  const copy = { name: `${name}-canonical`, namespace: BUILDS_NAMESPACE };
  let logins = {};
  let rotations = 0;
  const rotate = (): Promise<unknown> => {
    logins = { 'registry.example.com': { auth: base64(`${name}:password-${++rotations}`) } };
    const data = { '.dockercfg': base64(JSON.stringify(logins)) };
    return kube.apply(
      Secrets,
      { metadata: { ...copy, name }, type: 'kubernetes.io/dockercfg', data },
      'chaos',
    );
  };
  return {
    name: `Secret ${copy.name}`,
    kind: 'secrets',
    create: rotate,
    upsets: [
      rotate,
      () => kube.patch(Secrets, copy, { data: { '.dockerconfigjson': base64('{"auths":{}}') } }),
      () => unless([404], kube.delete(Secrets, copy)),
    ],
    async problems() {
      const stored = (await kube.get(Secrets, copy))?.data?.['.dockerconfigjson'];
      if (!stored) return [`Secret ${copy.name} is missing`];
      const found: unknown = JSON.parse(Buffer.from(stored, 'base64').toString());
      return isDeepStrictEqual(found, { auths: logins })
        ? []
        : [`Secret ${copy.name} lacks its original's logins`];
    },
  };
}

function keptScc(kube: KubeClient, name: string): Kept {
  const fields = {
    allowHostPID: false,
    allowPrivilegeEscalation: false,
    runAsUser: { type: 'MustRunAsNonRoot' },
    seLinuxContext: { type: 'MustRunAs' },
    volumes: ['configMap', 'secret'],
  };
  const manifest = { apiVersion: 'security.openshift.io/v1', kind: Sccs.kind, metadata: { name }, ...fields };
  const baseline = {
    metadata: { name },
    spec: { mode: 'Strict', allowLockout: [name], manifests: [manifest] },
  };
  const edits = [{ allowHostPID: true }, { volumes: ['nfs'] }, { runAsUser: { type: 'RunAsAny' } }];
  return {
    name: `SCC ${name}`,
    kind: 'sccs',
    create: () => kube.apply(SccBaselines as Resource, baseline, 'chaos'),
    upsets: [
      ...edits.map((edit) => () => kube.patch(Sccs, { name }, edit)),
      () => unless([404], kube.delete(Sccs, { name })),
    ],
    async problems() {
      const stored = await kube.get(Sccs, name);
      if (!stored) return [`SCC ${name} is missing`];
      const found = new Map<string, unknown>(Object.entries(stored));
      return Object.entries(fields)
        .filter(([field, value]) => !isDeepStrictEqual(found.get(field), value))
        .map(([field]) => `SCC ${name} has ${field}: ${JSON.stringify(found.get(field))}`);
    },
  };
}

export function keptObjects(kube: KubeClient): Kept[] {
  return ['first', 'second'].flatMap((name) => [keptSecret(kube, name), keptScc(kube, name)]);
}

/** Each upset must be mended before the next, which could otherwise make up for a lost one. */
export async function keepUpsetting(
  { trial }: Stage,
  kept: Kept,
  going: () => boolean,
  onUpset: () => void,
): Promise<void> {
  const random = new Random(trial.seed, kept.name);
  const mended = (): Promise<void> =>
    trial.persist(`${kept.name} to be right`, async () => expectNone(await kept.problems()), POLL_MS);
  await trial.persist(`${kept.name} to be declared`, kept.create);
  await mended();
  while (going()) {
    await trial.persist(
      `an edit of ${kept.name}`,
      nth(kept.upsets, random.below(kept.upsets.length)),
      POLL_MS,
    );
    trial.note(`upset: ${kept.name}`);
    onUpset();
    await mended();
    await trial.pause(random.below(LONGEST_REST_MS));
  }
}
