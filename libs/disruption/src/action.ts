import type { Action } from '@hostkeel/host-model';
import * as z from 'zod';

/** Reads back an action that was stored as JSON. */
export const action: z.ZodType<Action> = z.union([
  z.object({ type: z.enum(['None', 'Reboot', 'DaemonReload', 'UpdateTrust']) }),
  z.object({ type: z.enum(['Reload', 'Restart']), serviceName: z.string() }),
]);
