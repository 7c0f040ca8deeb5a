import type { DesiredHost } from '@hostkeel/host-model';
import { withEffects } from './effects/plan.js';
import { type Prepared, type PrepareOptions, Refusal } from './host.js';
import { chooseImage, type ImageChoice } from './image/choose.js';
import { withSwitch } from './image/plan.js';
import { imageWarnings, stageImage } from './image/stage.js';
import { dueChecks } from './live/checks.js';
import { findOverwritten } from './packages/shipped.js';
import { hostFacts } from './plan/facts.js';
import type { ChangePlan } from './plan/plan.js';
import { checkRebootCap } from './state/reboots.js';
import { readRecord } from './state/record.js';
import type { Store } from './state/store.js';
import type { OsTools } from './system/back-ends.js';
import type { System } from './system/system.js';
import { planNext, type Preparation } from './transaction/open.js';

/** Nothing is fetched for a config that has any problem. There is no preparation if an image was only compared. */
export async function prepareHost(
  store: Store,
  system: System,
  tools: OsTools,
  desired: DesiredHost,
  { image = 'stage', deadlineMs }: PrepareOptions = {},
): Promise<{ prepared: Prepared; preparation?: Preparation }> {
  const overwritten = await findOverwritten(store, tools);
  const [files, choice] = await withEveryProblem(
    () => planNext(store, desired, overwritten),
    async () =>
      image === 'leave'
        ? undefined
        : chooseImage(tools, desired.osImageUrl, readRecord(store)?.originalImage),
  );
  const move = choice?.move;
  const plan = await withEffects({
    store,
    system,
    backEnds: tools.backEnds,
    phase: image === 'compare' ? 'compare' : 'stage',
    plan: files,
    desired,
    switchesImage: move !== undefined,
  });
  const changes = move ? [...plan.changes, move.change] : plan.changes;
  const due = dueChecks(desired, files.committed, changes, plan, deadlineMs);
  const operations = [
    ...plan.operations.flatMap((operation) => (operation.do === 'note' ? [] : [operation.label])),
    ...due.checks.map(({ name }) => `check ${name}`),
  ];
  const capped = changes.length > 0 ? checkRebootCap(store, plan.next.config, plan.next.configDigest) : [];
  const warnings = [...plan.warnings, ...capped, ...(move ? imageWarnings(move) : [])];
  const prepared = {
    changes,
    host: hostFacts(store.tree, plan),
    warnings,
    ...(operations.length > 0 && { operations }),
    ...(plan.upgrade?.work && { upgraded: plan.upgrade.work.packages }),
  };
  if ((move ?? plan.deploy) && image === 'compare') return { prepared };

  const bare = move && (await stageImage(move, plan.deploy !== undefined));
  const staged = (await plan.deploy?.()) ?? bare;
  if (staged && withSwitch(store.tree, plan, desired, staged).carry.length > 0) {
    warnings.push(
      "spec.osImageURL: the new image's /etc does not match the config, which costs a second reboot",
    );
  }
  const from = plan.previous?.configDigest;
  return {
    prepared,
    preparation: {
      desired,
      changes,
      due,
      from,
      image: choice && { original: choice.original, moves: move !== undefined },
      staged,
    },
  };
}

async function withEveryProblem(
  plan: () => ChangePlan,
  choose: () => Promise<ImageChoice | undefined>,
): Promise<[ChangePlan, ImageChoice | undefined]> {
  let planned: ChangePlan;
  try {
    planned = plan();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const other = await choose().catch((cause: unknown) => cause);
    throw other instanceof Refusal ? new Refusal([...error.problems, ...other.problems]) : error;
  }
  return [planned, await choose()];
}
