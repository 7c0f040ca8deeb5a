import * as z from 'zod';

/** A file under /proc/sys or /sys/module that the config sets, or that changes with one that it sets. */
const value = z.object({
  path: z.string(),
  /** What it held first. Absent if that could not be read. */
  original: z.string().optional(),
  /** How the stated value read just after it was written, if that was differently. */
  reads: z.string().optional(),
});

/** What is not as the config says, and stays so for the rest of one boot. */
const note = z.object({ about: z.string(), bootId: z.string(), text: z.string() });

export const liveRecord = z.object({
  values: z.array(value),
  /** The modules that Hostkeel has loaded, each before those that it needs, and the host's own that it has unloaded. */
  loaded: z.array(z.string()),
  unloaded: z.array(z.string()),
  notes: z.array(note),
  /** The digests of the latest committed configs that had checks. */
  checked: z.array(z.string()),
});

export type LiveRecord = z.infer<typeof liveRecord>;
export type RecordedValue = z.infer<typeof value>;
export type Note = z.infer<typeof note>;

export const NOTHING_LIVE: LiveRecord = { values: [], loaded: [], unloaded: [], notes: [], checked: [] };
