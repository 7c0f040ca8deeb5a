import * as z from 'zod';
import { jsonAnnotation } from './json-annotation.js';
import { PoolAnnotation } from './names.js';
import type { MachineConfigPool } from './resources/machine-config-pool.js';

const pin = z.object({
  /** The earlier rendered config that the pool is held on. */
  config: z.string(),
  /** What its inputs render to. The pin ends when they render to anything else. */
  from: z.string(),
  /** The failure that made policy-service go back. Absent if a person did. */
  cause: z.string().optional(),
});
export type Pin = z.infer<typeof pin>;

export function pinOf(pool: MachineConfigPool | undefined): Pin | undefined {
  return jsonAnnotation(pool, PoolAnnotation.pin, pin);
}

/** A merge patch that takes a pool back to `config` and keeps it there. No MachineConfig is edited. */
export function pinPatch(pool: MachineConfigPool, config: string, cause?: string): object {
  const from = pinOf(pool)?.from ?? pool.spec.configuration?.name ?? '';
  const known = pool.status?.configuration?.name === config ? pool.status.configuration.source : undefined;
  return {
    metadata: {
      resourceVersion: pool.metadata.resourceVersion,
      annotations: { [PoolAnnotation.pin]: JSON.stringify({ config, from, cause } satisfies Pin) },
    },
    spec: { configuration: { name: config, source: known ?? null } },
  };
}

/** A merge patch that ends any pin, and lets nodes that failed the target try it again. */
export function retryPatch(pool: MachineConfigPool, token: string): object {
  const from = pinOf(pool)?.from;
  return {
    metadata: {
      resourceVersion: pool.metadata.resourceVersion,
      annotations: { [PoolAnnotation.pin]: null, [PoolAnnotation.retry]: token },
    },
    ...(from && { spec: { configuration: { name: from, source: null } } }),
  };
}
