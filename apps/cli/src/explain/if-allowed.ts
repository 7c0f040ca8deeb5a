import { printable } from '@hostkeel/host-model';
import { hasCode } from '@hostkeel/kube';

/** For a part that an answer can do without. `loss` says what the answer then lacks, and goes into `notes`. */
export async function ifAllowed<T>(
  request: Promise<T>,
  loss: string,
  notes: string[],
): Promise<T | undefined> {
  try {
    return await request;
  } catch (error) {
    if (!hasCode(error, 403)) throw error;
    notes.push(`${loss}, because ${printable(error.message)}`);
    return undefined;
  }
}
