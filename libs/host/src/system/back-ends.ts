import { messageOf, wasInterrupted } from '@hostkeel/host-model';
import type { BackEnd, HostPrograms } from '@hostkeel/plugin-api';

export interface OsTools {
  backEnds: readonly BackEnd[];
  programs: HostPrograms | undefined;
}

/**
 * What the first back end that can serve the host found, or else why each cannot: empty if none does such work.
 * `ask` gives a finding, a cause, or nothing for a back end that does other work.
 */
export async function firstServing<Found extends object>(
  backEnds: readonly BackEnd[],
  ask: (backEnd: BackEnd) => Promise<Found | string | undefined>,
): Promise<Found | string> {
  const causes: string[] = [];
  for (const backEnd of backEnds) {
    try {
      const answer = await ask(backEnd);
      if (typeof answer === 'object') return answer;
      if (answer !== undefined) causes.push(answer);
    } catch (error) {
      if (wasInterrupted(error)) throw error;
      causes.push(`${backEnd.name}: ${messageOf(error)}`);
    }
  }
  return causes.join('; ');
}
