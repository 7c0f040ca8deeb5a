import { ConfigMaps, type MachineConfig, type MachineConfigPool, NAMESPACE, pinOf } from '@hostkeel/api';
import { isDataUrl, isSecretUrl } from '@hostkeel/ignition';
import type { KubeClient } from '@hostkeel/kube';
import {
  MissingObjectError,
  type SourceObject,
  sourceObjectOf,
  type SourceObjects,
} from '@hostkeel/plugin-api';
import { type RenderResult, sourcesOf, withSources } from '@hostkeel/render';
import type { Io } from '../command.js';
import type { Inputs } from '../input/inputs.js';
import { objectsAmong } from '../input/source-objects.js';
import { withObjects } from '../sources.js';
import { type ClusterState, ifAllowed } from './cluster-read.js';

/** The ConfigMaps of the operator's namespace, each read once. No Secret is read. */
export function clusterObjects(kube: KubeClient, io: Io): SourceObjects {
  return readObjects(kube, (request, name) =>
    ifAllowed(request, `counts each file from the ConfigMap ${name} as changed`, io),
  );
}

/** `tolerate` decides what becomes of a ConfigMap that the user may not read. */
export function readObjects(
  kube: KubeClient,
  tolerate: (request: Promise<SourceObject>, name: string) => Promise<SourceObject | undefined>,
): SourceObjects {
  const asked = new Map<string, Promise<SourceObject | undefined>>();
  async function read(name: string): Promise<SourceObject | undefined> {
    const request = kube.get(ConfigMaps, { name, namespace: NAMESPACE }).then((object) => {
      if (object) return sourceObjectOf('ConfigMap', object);
      throw new Error(
        `there is no ConfigMap ${name} in the namespace ${NAMESPACE}; create it, or add it to -f`,
      );
    });
    return tolerate(request, name);
  }
  return {
    where: `in the namespace ${NAMESPACE}`,
    secret: () => Promise.resolve(undefined),
    configMap(name) {
      if (!asked.has(name)) asked.set(name, read(name));
      return asked.get(name) ?? Promise.resolve(undefined);
    },
  };
}

/** The cluster's objects once those among the inputs have been applied. */
export function objectsAfter(inputs: Inputs, live: SourceObjects): SourceObjects {
  const given = objectsAmong(inputs);
  return {
    ...given,
    configMap: async (name) => (await given.configMap(name).catch(unlessMissing)) ?? live.configMap(name),
  };
}

function unlessMissing(error: unknown): undefined {
  if (error instanceof MissingObjectError) return undefined;
  throw error;
}

/** A rendering as config-renderer would store it. A Secret is taken to be as it was at the pool's last rendering. */
export async function pinInCluster(
  inputs: Inputs,
  result: RenderResult,
  objects: SourceObjects,
  latest: MachineConfig | undefined,
): Promise<RenderResult> {
  if (!result.rendered || sourcesOf(result.rendered).every(isDataUrl)) return result;
  const pinned = await withObjects(inputs, result, objects, 'ignore');
  if (!pinned.rendered || !latest) return pinned;
  const used = sourcesOf(pinned.rendered);
  const snapshots = sourcesOf(latest)
    .filter(isSecretUrl)
    .map((url) => [url.replace(/\?.*/, ''), url] as const)
    .filter(([reference]) => used.includes(reference));
  return { ...pinned, rendered: withSources(pinned.rendered, new Map(snapshots)) };
}

export function latestRendered(
  pool: MachineConfigPool,
  { pools, rendered }: ClusterState,
): MachineConfig | undefined {
  const live = pools.find(({ metadata }) => metadata.name === pool.metadata.name);
  const name = pinOf(live)?.from ?? live?.spec.configuration?.name;
  return rendered.find(({ metadata }) => metadata.name === name);
}
