import type { Assignment } from '@hostkeel/contracts';
import { type HostState, INTERRUPTED_WRITE } from '@hostkeel/host';
import type { Report } from './services.js';

export type AssignedUpdate = NonNullable<Assignment['update']>;

export type Step =
  { do: 'wait' } | { do: 'report'; report: Report } | { do: 'update'; update: AssignedUpdate };

/** What an agent with no open transaction does next. */
export function nextStep(
  { pool, update, installation, currentConfig }: Assignment,
  { current, last, held }: HostState,
): Step {
  const idle = {
    config: current?.config ?? '',
    installation: current?.installation ?? '',
    basis: current?.basis,
  };
  const takenOver = Boolean(currentConfig && idle.installation) && idle.installation !== installation;
  if (!update || takenOver) return pool ? { do: 'report', report: { $case: 'idle', idle } } : { do: 'wait' };
  const { claim } = update;
  if (last?.id !== claim) return update.waiting || held ? { do: 'wait' } : { do: 'update', update };
  const report: Report =
    last.result === 'committed'
      ? { $case: 'committed', committed: { claim } }
      : {
          $case: 'rolledBack',
          rolledBack: {
            claim,
            reason: last.reason ?? '',
            unconfirmed: last.unconfirmed ?? false,
            ...(last.reason === INTERRUPTED_WRITE && { interrupted: true }),
          },
        };
  return { do: 'report', report };
}
