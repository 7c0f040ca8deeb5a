import { posix, resolve } from 'node:path';
import { type DesiredHost, type Drift, printable } from '@hostkeel/host-model';
import { FRAGMENTS } from '../accounts/key-rules.js';
import { realDisk } from '../disk/disk.js';
import { holdsData, sameShape } from '../disk/node.js';
import { profileOf } from '../disk/profile.js';
import { isWithin } from '../disk/resolve.js';
import { sysctlSettings } from '../live/settings.js';
import type { HostOptions } from '../open-host.js';
import { changeKey } from '../plan/changes.js';
import { describeEntry, Findings } from '../plan/findings.js';
import { type Plan, planDespiteProblems } from '../plan/plan.js';
import { readConfig } from '../state/config-copy.js';
import { OWN_DIRECTORIES, STATE } from '../state/layout.js';
import { type HostRecord, MERGED_ETC } from '../state/record.js';
import { Store } from '../state/store.js';
import { UNIT_DIRECTORY } from '../units/lookup.js';
import { describeDrift, entriesOf } from './describe.js';
import { statements } from './statements.js';

/** The paths at which a change could alter a survey. */
export interface Interests {
  paths: string[];
  /** Any name in these counts. */
  directories: string[];
}

export interface Survey {
  /** The committed config. Absent on a host that Hostkeel has never changed. */
  config?: DesiredHost;
  /** Sorted by path. Absent while a transaction is open, when the disk is meant to differ. */
  drift?: Drift[];
  /** The host has replaced /etc with a pristine one, so the drift is nobody's edit. */
  etcWasReset: boolean;
  interests: Interests;
}

/** Compares a host with its committed config, changing nothing. Drift is what applying it again would change. */
export function surveyHost({ root, system }: HostOptions): Survey {
  const store = new Store(resolve(root), realDisk, system.attributes);
  const own = [STATE.transaction, STATE.record].map((name) => store.path(name));
  const interests = {
    paths: own,
    directories: OWN_DIRECTORIES.filter((path) => isWithin(path, '/run')).map((path) =>
      store.tree.resolve(path),
    ),
  };
  if (store.has(STATE.transaction)) return { etcWasReset: false, interests };
  const config = readConfig(store);
  if (!config) return { drift: [], etcWasReset: false, interests };

  const findings = new Findings();
  const plan = planDespiteProblems(store, config, config, 0, findings);
  const drift = driftIn(plan, config, findings);
  return {
    config,
    drift,
    etcWasReset: plan.previous !== undefined && wasReset(store, plan.previous, drift),
    interests: {
      paths: [
        ...own,
        ...plan.after.consultedPaths(),
        ...sysctlSettings(config.extras ?? {}).map(({ path }) => path),
      ],
      directories: [
        ...interests.directories,
        ...plan.after.consultedPaths().filter((path) => path.endsWith(FRAGMENTS)),
        ...(config.units.length > 0 ? unitDirectories(store) : []),
      ],
    },
  };
}

function driftIn({ steps, changes }: Plan, config: DesiredHost, findings: Findings): Drift[] {
  // Other steps tidy up after earlier configs, such as a directory that has become empty.
  const stated = statements(config);
  const strayed = new Set(changes.map(changeKey).filter((key) => stated.has(key)));
  const drift = steps.flatMap((step) => {
    const entries = entriesOf(step).filter((entry) => strayed.has(changeKey(entry)));
    return entries.length > 0 ? [{ path: step.path, problem: describeDrift(step, entries) }] : [];
  });
  const blocked = [...findings.unmet]
    .filter(([entry]) => !strayed.has(changeKey(entry)))
    .map(([{ kind, name }, problem]) => ({
      path: name.startsWith('/') ? name : describeEntry({ kind, name, keep: false }),
      problem: `cannot be put right: ${printable(problem)}`,
    }));
  const firsts = blocked.filter(
    ({ path }, index) => blocked.findIndex((each) => each.path === path) === index,
  );
  return [...drift, ...firsts].sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** /etc is another directory than it was, and holds none of the files that Hostkeel wrote there. */
function wasReset({ tree }: Store, { etc, paths }: HostRecord, drift: readonly Drift[]): boolean {
  if (etc === MERGED_ETC || (tree.identity('/etc') === etc && !profileOf(tree).os.resetsEtc)) return false;
  const directory = tree.resolve('/etc');
  if (!drift.some(({ path }) => isWithin(path, directory))) return false;
  const written = paths.filter(
    ({ path, original, written }) => original && holdsData(written) && isWithin(path, directory),
  );
  return written.every(({ path, written }) => !tree.reaches(path) || !sameShape(tree.inspect(path), written));
}

/** A link that enables a unit can appear under any name in these. */
function unitDirectories({ tree }: Store): string[] {
  const units = tree.resolve(UNIT_DIRECTORY);
  return [units, ...tree.list(units).map((name) => posix.join(units, name))];
}
