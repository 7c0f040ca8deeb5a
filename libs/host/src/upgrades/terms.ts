import * as z from 'zod';

const steps = z.array(z.object({ label: z.string(), program: z.array(z.string()) }));

/** What a transaction must know of its upgrade. */
export const upgradeTerms = z.object({
  /** What it fulfils. */
  asked: z.array(z.object({ name: z.string(), id: z.string() })),
  /** Absent if there is nothing to do but to note the ids. */
  work: z
    .object({
      /** Absent if the packages are upgraded already, and only the reboot that they asked for is owed. */
      backEnd: z.string().optional(),
      packages: z.array(z.object({ name: z.string(), from: z.string().optional(), to: z.string() })),
      apply: z.array(z.array(z.string())),
      repair: z.array(z.array(z.string())),
    })
    .optional(),
  /** Keeps the managed files. `after` runs even if the upgrade fails. */
  shield: z.object({ before: steps, after: steps }).optional(),
});

export type UpgradeTerms = z.infer<typeof upgradeTerms>;
export type Asked = UpgradeTerms['asked'][number];
export type Work = NonNullable<UpgradeTerms['work']>;
