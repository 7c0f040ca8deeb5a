import { messageOf, type WantedPackage, wasInterrupted } from '@hostkeel/host-model';
import type { PackageChange, PackageRequest } from '@hostkeel/plugin-api';
import type { Occasion } from '../effects/effect.js';
import { StalePlan } from '../host.js';
import { STATE } from '../state/layout.js';
import { kernelOf, type Named } from './declared.js';
import { dropDownloads, openDownloads, repositorySteps } from './files.js';
import { whyUnmet } from './ledger.js';
import type { Serving } from './serving.js';

export const NO_CHANGE: PackageChange = { moves: [], apply: [], undo: [] };

/** Leaves out the packages that have only strayed if it must: drift may not hold up the rest of an update. */
export async function resolveSparing(
  request: Pick<PackageRequest, 'wanted' | 'released'>,
  strayed: readonly WantedPackage[],
  { packages, programs, installed }: Serving,
  { store, plan, phase, committed, desired, switchesImage, findings }: Occasion,
): Promise<PackageChange> {
  const [from, to] = [kernelOf(committed), kernelOf(desired)];
  const whole: PackageRequest = {
    ...request,
    ...(from !== to && { kernel: { from, to } }),
    directory: store.path(phase === 'compare' ? STATE.packages : STATE.downloads),
    phase,
    switchesImage,
    managed: [...(plan.previous?.paths ?? []), ...plan.next.paths].map(({ path }) => path),
    pending: phase === 'compare' ? undefined : openDownloads(store, plan),
  };
  try {
    return await packages.resolve(whole, programs);
  } catch (error) {
    if (strayed.length === 0 || wasInterrupted(error)) throw error;
    const wanted = request.wanted.filter((each) => !strayed.includes(each));
    const isDone =
      wanted.every((each) => !whyUnmet(each, installed.get(each.name))) && whole.released.length === 0;
    const change = isDone ? NO_CHANGE : await packages.resolve({ ...whole, wanted }, programs);
    findings.warn(
      `package ${strayed.map(({ name }) => name).join(', ')}`,
      `it cannot be put right: ${messageOf(error)}`,
    );
    return change;
  }
}

export function reportUnresolved(
  error: unknown,
  fresh: readonly Named[],
  { store, plan, phase, findings }: Occasion,
): void {
  if (wasInterrupted(error)) throw error;
  const subject = [...new Set(fresh.map((each) => each.subject))].join(', ') || 'packages';
  if (phase === 'apply') throw new StalePlan(`${subject}: ${messageOf(error)}; try again`, { cause: error });
  if (phase === 'compare') {
    findings.warn(subject, `going by the host's present lists of packages, ${messageOf(error)}`);
    return;
  }
  dropDownloads(store);
  const sources = repositorySteps(plan).map(({ path }) => path);
  const hint = `; if it needs ${sources.join(', ')} in place, apply that first, in a change of its own`;
  findings.refuse(subject, messageOf(error) + (sources.length > 0 ? hint : ''));
}
