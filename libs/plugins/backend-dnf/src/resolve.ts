import { messageOf, unlessInterrupted, wasInterrupted } from '@hostkeel/host-model';
import type { PackageChange, PackageRequest } from '@hostkeel/plugin-api';
import { checkRpmSpelling } from '@hostkeel/profiles';
import { changeOf } from './change.js';
import { complaint, type Dnf } from './dnf.js';
import { readExcludes } from './holds.js';
import { type Installed, readInstalled } from './installed.js';
import { runningKernel, switchKernel } from './kernel.js';
import { hasVersion, idOf } from './rpm.js';
import { Shelf } from './shelf.js';
import { type Goal, type Situation, type Solution, solve } from './solve.js';
import { stoppable } from './stoppable.js';

export async function resolvePackages(dnf: Dnf, request: PackageRequest): Promise<PackageChange> {
  for (const { name, version } of request.wanted) checkRpmSpelling(name, version);
  const installed = await readInstalled(dnf);
  const boot = request.kernel && (await switchKernel(dnf.host, request.kernel, installed));
  const shelf = await Shelf.open(dnf.host, request.directory);
  // The hold of a package that a config decides gives way to the config.
  const decided = new Set([...request.wanted, ...request.released].map(({ name }) => name));
  const excludes = (await readExcludes(dnf.host)).filter((name) => !decided.has(name));
  const options = [
    ...(await shelf.withPending(request)),
    `--setopt=excludepkgs=${['', ...excludes].join(',')}`,
    ...(request.phase === 'stage' ? [] : ['--cacheonly']),
  ];
  const situation = { dnf, request, installed, shelf, options };
  const warnings: string[] = [];
  const change = changeOf(situation, await bestSolution(situation, warnings));
  return {
    ...change,
    ...stoppable(request.directory, {
      apply: [...change.apply, ...(boot?.apply ?? [])],
      undo: [...change.undo, ...(boot?.undo ?? [])],
    }),
    needsReboot: boot !== undefined,
    warnings,
  };
}

/** What is released never fails the request: each try asks less of it. */
async function bestSolution(situation: Situation, warnings: string[]): Promise<Solution> {
  const { installed, request } = situation;
  const isThere = (name: string, version?: string): boolean =>
    installed.some((each) => each.name === name && hasVersion(each, version));
  const wanted: Goal = {
    install: request.wanted.filter(({ name, version, absent }) => !absent && !isThere(name, version)),
    absent: request.wanted.filter(({ name, absent }) => absent && isThere(name)).map(({ name }) => name),
    spare: [],
  };
  const { install, spare } = await releasedGoal(situation, warnings);
  const tries = [
    ...(install.length > 0 ? [{ ...wanted, install: [...wanted.install, ...install], spare }] : []),
    ...(spare.length > 0 ? [{ ...wanted, spare }] : []),
  ];
  for (const goal of tries) {
    try {
      return await fetched(situation, goal);
    } catch (error) {
      if (wasInterrupted(error)) throw error;
      const names = goal.install.length > wanted.install.length ? install.map(({ name }) => name) : spare;
      warnings.push(`cannot put ${names.join(', ')} back as the host had it: ${messageOf(error)}`);
    }
  }
  return fetched(situation, wanted);
}

async function releasedGoal(situation: Situation, warnings: string[]): Promise<Omit<Goal, 'absent'>> {
  const { dnf, installed, request, shelf } = situation;
  const changed = request.released.filter(({ name, to }) =>
    to
      ? !installed.some((each) => each.name === name && each.version === to.version)
      : installed.some((each) => each.name === name),
  );
  if (changed.length === 0) return { install: [], spare: [] };
  const present = installed.filter(({ name }) => changed.some((each) => each.name === name));
  const running = await runningKernel(dnf.host, present);
  if (running.length > 0) warnings.push(`the running kernel stays installed: ${running.join(', ')}`);
  const lost = await unsaved(
    situation,
    present.filter(({ name }) => !running.includes(name)),
  );
  for (const each of lost)
    warnings.push(`${each.name} stays as it is: no repository has ${idOf(each)} to undo with`);
  const free = changed.filter(
    ({ name }) => !running.includes(name) && !lost.some((each) => each.name === name),
  );
  return {
    install: free.flatMap(({ name, to }) =>
      to ? [{ name, version: to.version, file: shelf.find(name, to.version) }] : [],
    ),
    spare: free.filter(({ to }) => !to).map(({ name }) => name),
  };
}

/** Solves, and sees to it that the shelf has the files for both ways. */
async function fetched(situation: Situation, goal: Goal): Promise<Solution> {
  const { dnf, request, shelf, options } = situation;
  if (request.phase === 'stage' && goal.install.some(({ file }) => !file)) {
    const { passed, said } = await dnf.ask([...options, '--refresh', 'makecache']);
    if (!passed) throw new Error(`cannot refresh the lists of packages: ${complaint(said)}`);
  }
  const solution = await solve(situation, goal);
  if (request.phase === 'compare') return solution;
  const lacks = (): string[] => solution.incoming.filter((each) => !shelf.has(each)).map(idOf);
  if (request.phase === 'stage' && lacks().length > 0) await shelf.fetch(solution.command);
  if (lacks().length > 0) throw new Error(`${lacks().join(', ')} has not been fetched; try again`);
  const lost = (await unsaved(situation, solution.outgoing)).map(idOf).join(', ');
  if (lost === '') return solution;
  throw new Error(
    `the change could not be undone, as no repository has ${lost}, which is installed; add one that has, or upgrade the host first`,
  );
}

/** Fetches the files of installed packages, and returns those that have none. */
async function unsaved(
  { request, shelf, options }: Situation,
  rpms: readonly Installed[],
): Promise<Installed[]> {
  if (request.phase === 'compare') return [];
  const lacking = (): Installed[] => rpms.filter((each) => !shelf.has(each));
  const fetch = (some: readonly Installed[]): Promise<void> =>
    shelf
      .fetch([...options, '--setopt=excludepkgs=', 'reinstall', ...some.map(idOf)])
      .catch(unlessInterrupted(() => undefined));
  if (request.phase === 'stage' && lacking().length > 1) await fetch(lacking());
  // dnf 5 fetches none if one is missing.
  if (request.phase === 'stage') for (const each of lacking()) await fetch([each]);
  return lacking();
}
