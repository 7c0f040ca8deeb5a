import { type Change, type DesiredHost, printable, withDeclared } from '@hostkeel/host-model';
import { Accounts } from '../accounts/accounts.js';
import { digestOf } from '../disk/node.js';
import { statedAlike } from '../drift/statements.js';
import { claimAbsent } from '../edits/absent.js';
import { asForecast } from '../edits/directions.js';
import { FileEdits } from '../edits/file-edits.js';
import { Refusal } from '../host.js';
import { inheritBaked } from '../image/baked.js';
import { claimConfigDirFlag } from '../requirements/kubelet-unit.js';
import { withDerivedFiles, withoutDerivedFiles } from '../live/files.js';
import { renewOriginals, versionsSeen } from '../packages/shipped.js';
import { claimProxyExceptions } from '../requirements/proxy.js';
import { checkRequirements } from '../requirements/requirements.js';
import { claimLogLevelFlag } from '../requirements/runtime-log-level.js';
import { encodeConfig, readConfig } from '../state/config-copy.js';
import { STATE, STATE_DIRECTORY } from '../state/layout.js';
import { readRecord, withoutKeep, type HostRecord, type Managed } from '../state/record.js';
import type { Store } from '../state/store.js';
import { claimEnablement } from '../units/enablement.js';
import { claimUnitFiles } from '../units/unit-files.js';
import { changeKey, changesOf, restoredEntries } from './changes.js';
import { Claims } from './claims.js';
import { Draft } from './draft.js';
import type { EditedOriginal } from './edited.js';
import { markBenign } from './facts.js';
import { checkFeasible } from './feasible.js';
import { Findings } from './findings.js';
import type { Planned } from './planned.js';
import { release, type Basis } from './release.js';
import { settle, type Step } from './steps.js';
import { claimHardLinks, claimStorage } from './storage.js';
import { refuseUnsupported } from './unsupported.js';

/** All that one transaction will do to the files. */
export interface Plan {
  /** Counts the host's transactions. */
  serial: number;
  steps: Step[];
  changes: Change[];
  warnings: string[];
  previous?: HostRecord;
  next: Omit<HostRecord, 'installation'>;
  /** The host's copy of the config. */
  config: Buffer[];
  forgotten: Managed[];
  originals: EditedOriginal[];
  /** Originals that come from an image or a package, by name. */
  inherited: ReadonlyMap<string, Planned>;
  before: Draft;
  after: Draft;
}

/** With the host's copy of its last committed config, which may be large, so that it is read once. */
export type ChangePlan = Plan & { committed: DesiredHost | undefined };

/** Reads the host and changes nothing. Throws a Refusal with every problem. */
export function planChange(
  store: Store,
  desired: DesiredHost,
  serial: number,
  overwritten?: ReadonlySet<string>,
): ChangePlan {
  const findings = new Findings();
  const committed = readConfig(store);
  const plan = planDespiteProblems(store, desired, committed, serial, findings, overwritten);
  checkRequirements(desired, committed, { tree: store.tree, ...plan }, findings);
  if (findings.problems.size > 0) throw new Refusal([...findings.problems]);
  const restoring = restoredEntries(plan.steps, plan.previous?.paths ?? []);
  const changes = plan.changes.map((change) =>
    findings.isCommitted(change) || restoring.has(changeKey(change)) ? { ...change, drift: true } : change,
  );
  const saved = `it holds bytes that Hostkeel did not write, which are saved in ${STATE_DIRECTORY}/${STATE.rescued}`;
  const rescues = plan.steps
    .filter(({ foreign, entries }) => foreign && !entries)
    .map(({ path }) => `${printable(path)}: ${saved}`);
  return {
    ...plan,
    committed,
    changes: withDeclared(
      markBenign(store.tree, withoutDerivedFiles(changes, committed, desired), plan),
      committed?.extras?.actions,
      desired.extras?.actions,
    ),
    warnings: [...findings.warnings, ...rescues],
  };
}

/** Leaves out the entries that have a problem, so the result is only for reading. */
export function planDespiteProblems(
  store: Store,
  stated: DesiredHost,
  committed: DesiredHost | undefined,
  serial: number,
  findings: Findings,
  overwritten: ReadonlySet<string> = new Set(),
): Plan {
  const desired = withDerivedFiles(stated);
  const previous = desired.undoKept ? withoutKeep(readRecord(store)) : readRecord(store);
  findings.isCommitted = statedAlike(committed, stated);
  const baked = inheritBaked(store.tree, previous, serial, findings);
  const renewed = renewOriginals(store, previous, overwritten, serial);
  const recorded = [...renewed.paths, ...baked.paths];
  const inherited = new Map([...baked.originals, ...renewed.originals]);
  refuseUnsupported(store.tree, desired, previous, findings);

  const accounts = new Accounts(store.tree, desired, findings, previous?.accounts);
  const basis: Basis = { pristine: new Draft(store.tree), edited: new Map(), inherited };
  accounts.releaseKeys(basis);
  const fileEdits = new FileEdits(store.tree, accounts.homes, findings);
  fileEdits.release(basis, previous?.edits);
  const released = release(store, basis, recorded, desired, findings);
  accounts.editFiles(released);
  const claims = new Claims(released, accounts.homes, findings);
  claimStorage(claims, desired, accounts.homeTasks(claims));
  claimUnitFiles(claims, desired.units);
  claimHardLinks(claims, desired);
  claimEnablement(claims, desired.units);
  const checkAbsent = claimAbsent(claims, desired);
  const edits = fileEdits.claim(claims, desired.extras?.edits);
  claimConfigDirFlag(claims, desired);
  claimLogLevelFlag(claims, desired);
  claimProxyExceptions(claims, desired, store.tree);
  const accountsRecord = accounts.claimKeys(claims);
  checkAbsent();
  claims.checkRoutes();
  for (const path of released.occupied) {
    if (claims.byPath.has(path) || released.managed.get(path)?.original?.kind === 'absent') continue;
    findings.warn(path, 'its original cannot return until what others have put there is moved away');
  }

  const { steps, paths, originals } = settle(claims, serial);
  const config = encodeConfig(stated);
  const configBytes = config.reduce((sum, chunk) => sum + chunk.length, 0);
  checkFeasible(store, claims.draft, { steps, paths: paths.length, configBytes }, findings);

  // Disks stay as they are when a config stops naming them.
  const storageDigest = desired.storageDigest || (previous?.storageDigest ?? '');
  return {
    serial,
    steps,
    changes: asForecast(changesOf(steps, recorded, desired, accounts.existing), previous, desired),
    warnings: [...findings.warnings],
    previous,
    next: {
      config: desired.name,
      configDigest: digestOf(...config),
      basis: desired.basis,
      storageDigest,
      etc: store.tree.identity('/etc'),
      paths,
      accounts: accountsRecord,
      edits: edits.length > 0 ? edits : undefined,
      shipped: versionsSeen(store, paths),
      originalImage: previous?.originalImage,
      baked: baked.listed.length > 0 ? baked.listed : undefined,
    },
    config,
    forgotten: [...released.forgotten, ...renewed.superseded],
    originals,
    inherited,
    before: new Draft(store.tree),
    after: claims.draft,
  };
}
