import {
  type HostPrograms,
  type InstalledPackage,
  type PackageBackEnd,
  type PackageChange,
  type PackageMove,
  type PackageRequest,
  PULL_TIMEOUT_MS,
} from '@hostkeel/plugin-api';
import { checkRpmSpelling, extensionPackages, isRpmVersion, kernelPackages } from '@hostkeel/profiles';
import { type Layered, readDeployments, versionsIn } from './deployments.js';
import { commandsFor, fingerprint, type Layers, wantedLayers } from './layers.js';

const asInstalled = (version: string): InstalledPackage => ({ version, held: false, automatic: false });

export const packages: PackageBackEnd = {
  deploys: true,
  async installed(host) {
    if (!host.has('rpm-ostree')) return undefined;
    const versions = await versionsIn(host, (await readDeployments(host)).booted.commit);
    return new Map([...versions].map(([name, version]) => [name, asInstalled(version)]));
  },
  packagesOf: (wanted) =>
    Promise.resolve(
      'extension' in wanted
        ? extensionPackages(wanted.extension, 'rpm')
        : kernelPackages(wanted.kernelType, 'rpm'),
    ),
  async resolve(request, host) {
    for (const { name, version, hold } of request.wanted) {
      checkRpmSpelling(name, version);
      if (hold)
        throw new Error(
          `rpm-ostree cannot hold ${name}; remove hold, and give a version if it must keep one`,
        );
    }
    const { booted, staged } = await readDeployments(host);
    const running = await versionsIn(host, booted.commit);
    const changeTo = (next?: ReadonlyMap<string, string>): PackageChange => ({
      moves: movesOf(request, running, next),
      apply: [],
      undo: [],
      needsReboot: true,
    });
    // What the new image has is not known until it is staged.
    if (request.switchesImage && request.phase === 'compare') return changeTo();
    const onImage = request.switchesImage ? staged : undefined;
    const { base } = onImage ?? booted;
    const versions = { base: await versionsIn(host, base), booted: running };
    const target = wantedLayers(booted, request, versions);
    if (!onImage && fingerprint(target) === fingerprint(booted)) return { moves: [], apply: [], undo: [] };

    const isTarget = (each?: Layered): boolean =>
      each?.base === base && fingerprint(each) === fingerprint(target);
    let next: Map<string, string> | undefined;
    if (request.phase !== 'compare') {
      if (request.phase === 'stage' && !isTarget(staged)) {
        // rpm-ostree builds on whatever is staged, which may be a change that was withdrawn.
        if (staged && !onImage) await host.run(['rpm-ostree', 'cleanup', '--pending']);
        await stage(host, onImage ?? booted, target);
      }
      const now = (await readDeployments(host)).staged;
      if (!now || !isTarget(now)) throw new Error('the deployment with these packages is not staged');
      next = await versionsIn(host, now.commit);
      checkResult(request, next);
    }
    return changeTo(next);
  },
};

async function stage(host: HostPrograms, from: Layers, to: Layers): Promise<void> {
  for (const command of commandsFor(from, to)) await host.run(command, { timeoutMs: PULL_TIMEOUT_MS });
}

function checkResult({ wanted }: PackageRequest, next: ReadonlyMap<string, string>): void {
  for (const { name, version, absent } of wanted) {
    const has = next.get(name);
    if (absent && has) throw new Error(`a layered package needs ${name}; make both absent, or neither`);
    if (!absent && !(has && isRpmVersion(has, version))) {
      throw new Error(`rpm-ostree takes ${name} to mean another package; give that package's own name`);
    }
  }
}

/** rpm-ostree itself brings and drops dependencies. Without `next`, the request is taken at its word. */
function movesOf(
  { wanted, released }: PackageRequest,
  booted: ReadonlyMap<string, string>,
  next?: ReadonlyMap<string, string>,
): PackageMove[] {
  const expected = [
    ...wanted.map(({ name, absent, version }) => {
      const now = booted.get(name);
      return {
        name,
        version: absent ? undefined : now && isRpmVersion(now, version) ? now : (version ?? 'newest'),
      };
    }),
    ...released.map(({ name, to }) => ({ name, version: to?.version })),
  ];
  return expected.flatMap(({ name, version }) => {
    const [from, to] = [booted.get(name), next ? next.get(name) : version];
    return from === to
      ? []
      : [{ name, ...(from && { from: asInstalled(from) }), ...(to && { to: asInstalled(to) }) }];
  });
}
