import { printable, reboots, type Change, type DesiredHost } from '@hostkeel/host-model';
import { cmdlineFiles } from '../boot/terms.js';
import { causeOf } from '../disk/errors.js';
import { profileOf } from '../disk/profile.js';
import { inverseFiles } from '../effects/inverses.js';
import { withEffects } from '../effects/plan.js';
import { stageGuard } from '../guard/stage.js';
import { draftTerms } from '../guard/terms.js';
import { HostBusy, Refusal, StalePlan, type ApplyRequest, type Progress } from '../host.js';
import { imageFiles } from '../image/journal.js';
import { withSwitch } from '../image/plan.js';
import { checkStillStaged, type Staged } from '../image/stage.js';
import {
  checkFiles,
  checksAfterReboot,
  type DueChecks,
  failingAlready,
  notingWaived,
} from '../live/checks.js';
import { findOverwritten } from '../packages/shipped.js';
import { changeKey } from '../plan/changes.js';
import { type ChangePlan, planChange } from '../plan/plan.js';
import { STATE, STATE_DIRECTORY } from '../state/layout.js';
import { saveLastOutcome } from '../state/last-outcome.js';
import { checkRebootCap } from '../state/reboots.js';
import type { OriginalImage } from '../state/record.js';
import type { Store } from '../state/store.js';
import type { OsTools } from '../system/back-ends.js';
import type { System } from '../system/system.js';
import { commandsFor } from '../units/commands.js';
import { stage } from './stage.js';
import { sysctlRestorers } from './sysctls.js';
import { nextSerial, readOpen, type Header, type ImageHeader } from './journal.js';
import { originOf } from './ids.js';
import { Transaction } from './transaction.js';

export function planNext(store: Store, desired: DesiredHost, overwritten: ReadonlySet<string>): ChangePlan {
  const open = readOpen(store);
  if (open) {
    throw new HostBusy(
      `the change to ${printable(open.config)} is still open on this host; it must end first`,
    );
  }
  return planChange(store, desired, nextSerial(store), overwritten);
}

/** What `prepare` hands to `apply`. */
export interface Preparation {
  desired: DesiredHost;
  changes: readonly Change[];
  due: DueChecks;
  /** The committed config that it started from. */
  from: string | undefined;
  /** Absent if the image was not looked at. */
  image?: { original?: OriginalImage; moves: boolean };
  /** With another image, other packages, or both. */
  staged?: Staged;
}

/** Plans again under the lock, so that the journal describes the disk as it is now, and opens the transaction. */
export async function openTransaction(
  store: Store,
  system: System,
  tools: OsTools,
  { desired, changes, due, from, image, staged }: Preparation,
  request: ApplyRequest,
): Promise<Progress> {
  const { id, installation, actions } = request;
  const bootId = await system.bootId();
  const { distribution, os } = profileOf(store.tree);
  const vitals = await system.vitals(distribution.kubeletUnits);
  if (staged && !reboots(actions)) {
    const what = image?.moves
      ? 'spec.osImageURL: a change of image'
      : 'packages: on this host, a change to them';
    throw new Refusal([`${what} needs a reboot`]);
  }
  if (staged) await checkStillStaged(staged);
  const owed = request.rebootRequested ? checksAfterReboot(desired, due) : due;
  const waived = await failingAlready(system, owed);
  const checks = owed.checks.filter((check) => !waived.includes(check));
  const whole = await withEffects({
    store,
    system,
    backEnds: tools.backEnds,
    phase: 'apply',
    plan: planNext(store, desired, await findOverwritten(store, tools)),
    desired,
    switchesImage: image?.moves ?? false,
  });
  if (whole.deploy && !staged) throw new StalePlan('packages changed after the host was prepared; try again');
  const files = notingWaived(whole, waived, bootId);
  if (image && (image.original ?? files.next.originalImage) && files.previous?.configDigest !== from) {
    throw new StalePlan('another config was applied after the host was prepared; try again');
  }
  if (image) files.next.originalImage = image.original;
  const plan = staged ? withSwitch(store.tree, files, desired, staged) : { ...files, carry: [] };
  // The actions were chosen for the changes that were reported, and may not be enough for others.
  const reported = new Map(changes.map((change) => [changeKey(change), change]));
  const unreported = plan.changes
    .filter((change) => {
      const known = reported.get(changeKey(change));
      // A value of the kernel may stray at any moment, and putting that right costs nothing.
      if (change.drift && ['sysctl', 'module'].includes(change.kind)) return false;
      return !known || (known.benign && !change.benign);
    })
    .map(changeKey);
  if (unreported.length > 0) {
    throw new StalePlan(`${printable(unreported.join(', '))} changed after the host was prepared; try again`);
  }
  const { config, configDigest } = plan.next;
  const reboot = reboots(actions);
  if (files.cmdline && !reboot) throw new Refusal(['spec.kernelArguments: a change to them needs a reboot']);
  const uncounted = request.rebootRequested && plan.previous?.configDigest === configDigest;
  const capped = reboot && !uncounted ? checkRebootCap(store, config, configDigest) : [];
  if (capped.length > 0) throw new Refusal(capped);

  const commands = commandsFor(actions, plan.before, plan.after, os);
  const restorers = await sysctlRestorers(system, plan, commands);
  const header: Header = {
    id,
    serial: plan.serial,
    config,
    configDigest,
    bootId,
    reboot,
    ...(uncounted && { uncounted, onlyReboots: changes.length === 0 }),
    commands,
    undoCommands: [...restorers, ...commandsFor(actions, plan.after, plan.before, os)],
    operations: files.operations,
    checks,
    cmdline: files.cmdline,
    upgrade: files.upgrade,
    image: staged && imageHeader(staged),
  };
  const terms = draftTerms(store, {
    header,
    steps: plan.steps,
    request,
    vitals,
    armed: system.timer !== undefined,
  });
  const uptimeMs = await system.uptimeMs();
  try {
    store.initialise();
    if (originOf(header.id) === 'upkeep') saveLastOutcome(store);
    stage(store, plan, header, installation, {
      ...(header.image && imageFiles(header.image, plan.carry)),
      ...inverseFiles(files.inverses),
      ...checkFiles(checks),
      ...(header.cmdline && cmdlineFiles(header.cmdline)),
    });
    stageGuard(store, terms, { bootId, uptimeMs });
    store.writer.move(store.path(STATE.staging), store.path(STATE.transaction));
  } catch (error) {
    const reason = `cannot write the journal in ${STATE_DIRECTORY}: ${causeOf(error)}`;
    if (store.has(STATE.transaction)) return new Transaction(store, system, header, tools).rollBack(reason);
    store.writer.removeAll(store.path(STATE.staging));
    throw new Error(`${reason}; nothing was changed`, { cause: error });
  }
  return new Transaction(store, system, header, tools).start(plan.steps);
}

function imageHeader({ serving, booted, staged }: Staged): ImageHeader {
  const { image: name, digest } = staged;
  return { backEnd: serving.name, name, digest, ...serving.images.switching(booted, staged) };
}
