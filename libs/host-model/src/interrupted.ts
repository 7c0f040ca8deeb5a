/** A program was ended from outside, as when its container or the machine stops. It says nothing about a change. */
export class Interrupted extends Error {}

/** Also true of an error that only puts such a stop into other words, and has it as its `cause`. */
export function wasInterrupted(error: unknown): boolean {
  const seen = new Set<Error>();
  for (let each = error; each instanceof Error && !seen.has(each); each = each.cause) {
    if (each instanceof Interrupted) return true;
    seen.add(each);
  }
  return false;
}

/** A handler for a program whose failure is an answer. A stop is none, and is thrown on. */
export function unlessInterrupted<T>(answer: (error: unknown) => T): (error: unknown) => T {
  return (error) => {
    if (wasInterrupted(error)) throw error;
    return answer(error);
  };
}
