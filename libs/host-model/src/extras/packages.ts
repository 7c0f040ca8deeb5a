import * as z from 'zod';

/** Says more of a package than `spec.extensions` can. */
export const wantedPackage = z.strictObject({
  name: z.string().min(1),
  version: z.string().min(1).optional(),
  /** The host's own upgrades leave it alone. */
  hold: z.boolean().optional(),
  absent: z.boolean().optional(),
});
export type WantedPackage = z.infer<typeof wantedPackage>;

// Neither can be taken for an option, a path or a pattern. To apt, a final "-" would mean "remove".
const NAME = /^[a-zA-Z0-9]([\w.+~:-]*[\w+])?$/;
const VERSION = /^[a-zA-Z0-9]([\w.+~^:-]*[\w+~^])?$/;

/** The rules that the shape cannot state. Each problem names its field. */
export function packageProblems({
  name,
  version,
  hold,
  absent,
}: WantedPackage): { field: keyof WantedPackage; message: string }[] {
  const rules: [broken: boolean | undefined, keyof WantedPackage, string][] = [
    [!NAME.test(name), 'name', `${JSON.stringify(name)} cannot name a package; give the name alone`],
    [
      version !== undefined && !VERSION.test(version),
      'version',
      `${JSON.stringify(version)} is no version; give one exactly, as the package manager lists it`,
    ],
    [absent && version !== undefined, 'version', 'an absent package has no version; keep one of the two'],
    [absent && hold, 'hold', 'an absent package cannot be held; keep one of the two'],
  ];
  return rules.flatMap(([broken, field, message]) => (broken ? [{ field, message }] : []));
}
