import type { KubeObject, LabelSelector, ObjectMeta, OwnerReference, Resource } from '@hostkeel/api';

export interface Toleration {
  key?: string;
  operator?: 'Exists' | 'Equal';
  value?: string;
  effect?: string;
}

interface ContainerStatus {
  name: string;
  state?: { running?: object; terminated?: object };
}

export interface Pod extends KubeObject {
  metadata: ObjectMeta & {
    namespace: string;
    generateName?: string;
    deletionGracePeriodSeconds?: number;
    managedFields?: { fieldsV1?: Record<string, object | undefined> }[];
  };
  spec: {
    nodeName?: string;
    nodeSelector?: Record<string, string>;
    volumes?: { emptyDir?: object }[];
    tolerations?: Toleration[];
  };
  status?: {
    phase?: string;
    initContainerStatuses?: ContainerStatus[];
    containerStatuses?: ContainerStatus[];
  };
}

export const Pods: Resource<Pod> = { group: '', version: 'v1', kind: 'Pod', plural: 'pods' };

export interface PodDisruptionBudget extends KubeObject {
  metadata: ObjectMeta & { namespace: string };
  spec?: { selector?: LabelSelector };
  status?: { disruptionsAllowed?: number };
}

export const PodDisruptionBudgets: Resource<PodDisruptionBudget> = {
  group: 'policy',
  version: 'v1',
  kind: 'PodDisruptionBudget',
  plural: 'poddisruptionbudgets',
};

export function controllerOf({ metadata }: Pod): OwnerReference | undefined {
  return metadata.ownerReferences?.find(({ controller }) => controller);
}

export function isFinished({ status }: Pod): boolean {
  return status?.phase === 'Succeeded' || status?.phase === 'Failed';
}
