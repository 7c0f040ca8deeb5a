import { labelSelector, type MachineConfig } from '@hostkeel/api';
import { openObject, extrasSchema, RUNTIMES } from '@hostkeel/host-model';
import { type FieldPath, formatPath } from '@hostkeel/ignition';
import * as z from 'zod';

export const ADDITIONS_PATH: FieldPath = ['spec', 'hostkeel'];

/** A node must meet every part that is given. */
export const when = z
  .strictObject({
    nodeSelector: labelSelector,
    distributions: z.array(z.string()).min(1),
    operatingSystems: z.array(z.string()).min(1),
    runtimes: z.array(z.enum(RUNTIMES)).min(1),
  })
  .partial();
export type When = z.infer<typeof when>;

/** Part of a config that only some nodes get. It goes over all that every node gets. */
const variant = extrasSchema.extend({
  when: when.optional(),
  config: openObject({}).optional(),
  kernelArguments: z.array(z.string()).optional(),
  extensions: z.array(z.string()).optional(),
});
export type Variant = z.infer<typeof variant>;

/** A MachineConfig's `spec.hostkeel`. */
export const additionsSchema = extrasSchema.extend({ variants: z.array(variant).optional() });
export type Additions = z.infer<typeof additionsSchema>;

/** As with its Ignition config, only the shape of a rendered config's additions is checked. */
export function additionsOf({ metadata, spec }: MachineConfig): Additions {
  const { data, error } = additionsSchema.safeParse(spec?.hostkeel ?? {});
  if (data) return data;
  const path = [...ADDITIONS_PATH, ...((error.issues[0]?.path ?? []) as FieldPath)];
  throw new Error(`this release cannot read ${formatPath(path)} of ${metadata.name}; upgrade Hostkeel`);
}
