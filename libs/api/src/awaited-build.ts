import * as z from 'zod';
import { jsonAnnotation } from './json-annotation.js';
import { PoolAnnotation } from './names.js';
import type { MachineConfigPool } from './resources/machine-config-pool.js';

const awaitedBuild = z.object({
  message: z.string(),
  /** Waiting alone will not bring the image. */
  stalled: z.boolean(),
});
export type AwaitedBuild = z.infer<typeof awaitedBuild>;

/** Set while the image that the pool's inputs call for has not been built. */
export function awaitedBuildOf(pool: MachineConfigPool): AwaitedBuild | undefined {
  return jsonAnnotation(pool, PoolAnnotation.awaitedBuild, awaitedBuild);
}
