import type { Drift } from '@hostkeel/host-model';
import type { OsTools } from '../system/back-ends.js';
import { whyUnmet } from './ledger.js';
import type { PackagesRecord } from './record.js';
import { findServing } from './serving.js';

/** Costs one listing of the installed packages, and nothing if the config names none. */
export async function surveyPackages(tools: OsTools, record: PackagesRecord | undefined): Promise<Drift[]> {
  if (!record?.stated.length) return [];
  const serving = await findServing(tools);
  if (typeof serving === 'string') return [];
  return record.stated.flatMap((wanted) => {
    const problem = whyUnmet(wanted, serving.installed.get(wanted.name));
    return problem === undefined ? [] : [{ path: `package ${wanted.name}`, problem }];
  });
}
