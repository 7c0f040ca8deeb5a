import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';

/** Marks a directory as a cluster's, and tells "down" what to end. */
const RECORD_FILE = 'hostkeel-cluster.json';

// To kill(), zero and negative numbers mean whole groups of processes.
const identity = z.object({ pid: z.int().min(1), started: z.string() });

const schema = z.object({
  /** The "up" itself, which holds the directory before it has started anything. */
  starter: identity.optional(),
  processes: z.array(identity.extend({ name: z.string() })),
});
export type ClusterRecord = z.infer<typeof schema>;

export function readRecord(dir: string): ClusterRecord | undefined {
  const path = join(dir, RECORD_FILE);
  if (!existsSync(path)) return undefined;
  const text = readFileSync(path, 'utf8');
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    throw new Error(`${path} is damaged, so the cluster's processes are unknown. Nothing was changed.`);
  }
}

export function writeRecord(dir: string, record: ClusterRecord): void {
  const path = join(dir, RECORD_FILE);
  const draft = `${path}.${process.pid}`;
  writeFileSync(draft, `${JSON.stringify(record, undefined, 2)}\n`, { mode: 0o600 });
  renameSync(draft, path);
}
