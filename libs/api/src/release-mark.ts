import * as z from 'zod';
import { jsonAnnotation } from './json-annotation.js';
import { PoolAnnotation } from './names.js';
import type { MachineConfigPool } from './resources/machine-config-pool.js';

const releaseMark = z.object({
  /** The release that last rendered the pool. */
  version: z.string(),
  /** A digest of what people had declared for it then. Every release must compute it alike. */
  declared: z.string(),
  /** A target that differs from the one before it only by release, and so waits for approval. */
  held: z.string().optional(),
});
export type ReleaseMark = z.infer<typeof releaseMark>;

export function releaseMarkOf(pool: MachineConfigPool): ReleaseMark | undefined {
  return jsonAnnotation(pool, PoolAnnotation.release, releaseMark);
}
