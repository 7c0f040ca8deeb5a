import * as z from 'zod';
import { CHANGE_KINDS } from '../change-kinds.js';
import { SERVICE_ROLES } from '../host-facts.js';

const onUnit = z.enum(['Restart', 'Reload']);

/** One step that a config asks for. A `role` stands for whichever unit does that job on the host. */
export const declaredStep = z.union([
  z.strictObject({ type: z.enum(['None', 'Reboot', 'Drain', 'DaemonReload', 'UpdateTrust']) }),
  z.strictObject({ type: onUnit, serviceName: z.string().min(1) }),
  z.strictObject({ type: onUnit, role: z.enum(SERVICE_ROLES) }),
]);
export type DeclaredStep = z.infer<typeof declaredStep>;

/** What a change to one entry costs, whether it comes, changes or goes. */
export const actionRule = z.strictObject({
  kind: z.enum(CHANGE_KINDS),
  name: z.string(),
  /** The MachineConfig that asks for it. Rendering fills it in. */
  by: z.string().optional(),
  steps: z.array(declaredStep).min(1).max(10),
});
export type ActionRule = z.infer<typeof actionRule>;
