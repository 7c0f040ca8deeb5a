import { unlessInterrupted } from '@hostkeel/host-model';
import type { HostPrograms, UpgradeBackEnd, UpgradeChange, UpgradeRequest } from '@hostkeel/plugin-api';
import { APT_OPTIONS, aptGet, patiently, RECOVER, script } from './programs.js';
import {
  hasNewerKernel,
  type Move,
  PRESENT_FORMAT,
  readPresent,
  readSimulation,
  securityArchives,
  type Simulation,
  versionsIn,
} from './upgrade-reading.js';

const FETCHING = { timeoutMs: 25 * 60_000 };

const INSTALL = ['install', '--only-upgrade', '--no-remove'];

// apt takes a package that is named for one that somebody wants, though it came as a dependency.
const KEEPING_MARKS = `automatic=$(apt-mark showauto) || exit
patiently "$@"
status=$?
[ -z "$automatic" ] || patiently apt-mark auto $automatic >/dev/null || exit
exit "$status"`;

// The first line is the running kernel. Debian writes the flag only where unattended-upgrades is installed.
const REBOOT_SIGNS = 'uname -r; [ ! -e /run/reboot-required ] || echo /; [ ! -d /boot ] || ls /boot';

export const upgrades: UpgradeBackEnd = {
  async resolve(request, host) {
    if (!host.has('apt-get') || !host.has('dpkg-query')) return undefined;
    return resolve(request, host);
  },
  async wantsReboot(host) {
    const [running = '', ...signs] = (await host.run(script(REBOOT_SIGNS))).split('\n');
    return signs.includes('/') || hasNewerKernel(running, signs);
  },
};

const exactly = ({ name, to }: Move): string => `${name}=${to}`;

async function resolve(request: UpgradeRequest, host: HostPrograms): Promise<UpgradeChange | undefined> {
  const present = readPresent(
    await host.run(patiently(['dpkg-query', '--show', `--showformat=${PRESENT_FORMAT}`])),
  );
  // Another system may have apt as a mere tool.
  if (present.length === 0) return undefined;
  // A mirror that does not answer must not pass for one that has nothing new.
  if (request.download) await host.run(aptGet('update', '--option=APT::Update::Error-Mode=any'), FETCHING);

  const staying = present.filter(
    ({ name, architecture, held }) =>
      held || request.leave.includes(name) || request.leave.includes(`${name}:${architecture}`),
  );
  const stays = (name: string): boolean =>
    staying.some((each) => [each.name, `${each.name}:${each.architecture}`].includes(name));
  // Asking for the version that it has keeps a package, and all that would move it, where they are.
  const pins = staying
    .filter(({ held }) => !held)
    .map(({ name, architecture, version }) => `${name}:${architecture}=${version}`);
  const unfinished = present.filter((each) => each.unfinished);
  const mending = unfinished.length > 0 ? ['--fix-broken'] : [];
  const simulate = async (verb: readonly string[], moves: readonly Move[]): Promise<Simulation> => {
    const args = ['--simulate', ...mending, ...verb, '--', ...pins, ...moves.map(exactly)];
    return readSimulation(await host.run(aptGet(...args)));
  };

  const possible = await simulate(['upgrade', '--with-new-pkgs'], []);
  const open = { moves: possible.moves, keptBack: possible.keptBack.filter((name) => !stays(name)) };
  const { moves: chosen, keptBack } =
    request.scope === 'all'
      ? open
      : await onlySecurity(open, request, host, (some) => simulate(INSTALL, some));
  const targets = chosen.filter(({ from }) => from !== undefined);
  const { moves } = targets.length + unfinished.length > 0 ? await simulate(INSTALL, targets) : { moves: [] };
  const strayed = moves.filter(({ name }) => stays(name)).map(({ name }) => name);
  if (strayed.length > 0)
    throw new Error(`it would move ${strayed.join(', ')}, which must stay; hold the packages that need that`);

  const install = [
    `--option=Dir::Cache::Archives=${request.directory}`,
    ...mending,
    ...INSTALL,
    '--',
    ...moves.filter(({ from }) => from !== undefined).map(exactly),
  ];
  // The directory is Hostkeel's own, so no lock is needed, and apt would refuse one while dpkg is unfinished.
  if (request.download && moves.length > 0)
    await host.run(aptGet('--download-only', '--option=Debug::NoLocking=true', ...install), FETCHING);
  const toFinish = unfinished
    .filter(({ name }) => !moves.some((move) => move.name === name))
    .map(({ name, version }) => ({ name, from: version, to: version }));
  return {
    packages: [...moves, ...toFinish].sort((a, b) => (a.name < b.name ? -1 : 1)),
    // A package that cannot be configured may be mended by its next version.
    apply: [script('recover || :'), script(KEEPING_MARKS, ['apt-get', ...APT_OPTIONS, ...install])],
    repair: [[...RECOVER]],
    warnings:
      keptBack.length > 0
        ? [
            `apt keeps back ${keptBack.join(', ')}: each needs a removal or a held package, or is being phased in`,
          ]
        : [],
  };
}

async function onlySecurity(
  { moves, keptBack }: Simulation,
  { download }: UpgradeRequest,
  host: HostPrograms,
  attempt: (moves: readonly Move[]) => Promise<Simulation>,
): Promise<Simulation> {
  const policy = (...names: string[]): Promise<string> =>
    host.run(patiently(['apt-cache', 'policy', '--', ...names]));
  const archives = securityArchives(await policy());
  if (archives.size === 0 && download) {
    throw new Error(
      "none of apt's sources is a security archive of Debian or Ubuntu; add one in an earlier change, or use the scope all",
    );
  }
  const names = [...moves.map(({ name }) => name), ...keptBack];
  const fixes = names.length > 0 ? versionsIn(archives, await policy(...names)) : [];
  const chosen = fixes.filter(({ name }) => !keptBack.includes(name));
  const blocked: string[] = [];
  // What keeps the candidate back may not apply to an older version with the fix.
  for (const fix of fixes.filter(({ name }) => keptBack.includes(name))) {
    await attempt([...chosen, fix]).then(
      () => chosen.push(fix),
      unlessInterrupted(() => blocked.push(fix.name)),
    );
  }
  return { moves: chosen, keptBack: blocked };
}
