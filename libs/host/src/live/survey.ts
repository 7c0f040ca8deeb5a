import { resolve } from 'node:path';
import { type Drift, printable } from '@hostkeel/host-model';
import { surveyArguments } from '../boot/survey.js';
import { realDisk } from '../disk/disk.js';
import type { HostOptions } from '../open-host.js';
import { surveyPackages } from '../packages/survey.js';
import { readConfig } from '../state/config-copy.js';
import { STATE } from '../state/layout.js';
import { readRecord } from '../state/record.js';
import { Store } from '../state/store.js';
import { compare } from './compare.js';
import { lookAtKernel } from './look.js';
import { NOTHING_LIVE } from './record.js';

export interface KernelSurvey {
  /** What applying the config again would put right. */
  drift: Drift[];
  /** What it would not, each as a sentence: a blocked module that stays loaded, say. */
  unmet: string[];
}

/** Compares the kernel, its arguments and the packages with the committed config. Undefined while a transaction is open. */
export async function surveyKernel({
  root,
  system,
  backEnds = [],
}: HostOptions): Promise<KernelSurvey | undefined> {
  const store = new Store(resolve(root), realDisk, system.attributes);
  if (store.has(STATE.transaction)) return undefined;
  const record = readRecord(store);
  if (!record?.live && !record?.boot && !record?.packages) return { drift: [], unmet: [] };
  const { extras = {}, kernelArguments = [] } = readConfig(store) ?? {};
  const tools = { backEnds, programs: system.programs };
  const boot =
    record.boot && (await surveyArguments(store.tree, tools, record.boot.backEnd, kernelArguments));
  const packages = await surveyPackages(tools, record.packages);
  const look = await lookAtKernel(system, [extras]);
  // A change may have begun while the kernel was read.
  if (store.has(STATE.transaction) || readRecord(store)?.configDigest !== record.configDigest)
    return undefined;
  const { strayed, unmet } = compare(extras, look, record.live ?? NOTHING_LIVE);
  return {
    drift: [...strayed, ...(boot?.drift ?? []), ...packages].map(({ path, problem }) => ({
      path,
      problem: printable(problem),
    })),
    unmet: [...unmet, ...(boot?.unmet ?? [])].map(printable),
  };
}
