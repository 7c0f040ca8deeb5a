import * as z from 'zod';

export type Labels = Readonly<Record<string, string>>;

export interface OwnerReference {
  apiVersion: string;
  kind: string;
  name: string;
  uid: string;
  controller?: boolean;
}

export interface ObjectMeta {
  name: string;
  namespace?: string;
  uid?: string;
  resourceVersion?: string;
  generation?: number;
  creationTimestamp?: string;
  deletionTimestamp?: string;
  labels?: Labels;
  annotations?: Labels;
  ownerReferences?: OwnerReference[];
}

export interface KubeObject {
  apiVersion?: string;
  kind?: string;
  metadata: ObjectMeta;
}

export const subdomain = z
  .string()
  .max(253)
  .regex(/^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$/);

export const objectReference = z
  .object({
    apiVersion: z.string(),
    kind: z.string(),
    name: z.string(),
    namespace: z.string(),
    uid: z.string(),
    resourceVersion: z.string(),
    fieldPath: z.string(),
  })
  .partial();

/** The -1 keeps Flux and other kstatus readers from taking a new object for a healthy one. */
export const observedGeneration = z
  .int()
  .optional()
  .meta({ default: -1, description: 'The generation of the spec that this status describes.' });

/** Schema metadata for a status, so that the default of its observedGeneration applies from the start. */
export const STATUS_DEFAULT = { default: { observedGeneration: -1 } };

/** Schema metadata for a list whose entries are told apart by one field. */
export function keyedBy(key: string): Record<string, unknown> {
  return { 'x-kubernetes-list-type': 'map', 'x-kubernetes-list-map-keys': [key] };
}

/** Orders two resourceVersions of one resource. They are decimal numbers of any length; absent is oldest. */
export function isOlderVersion(version = '', than = ''): boolean {
  return version.length === than.length ? version < than : version.length < than.length;
}
