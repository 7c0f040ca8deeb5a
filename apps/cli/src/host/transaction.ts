import {
  newTransactionId,
  originOf,
  type Outcome,
  type Prepared,
  type PrepareOptions,
  type Progress,
  Refusal,
  STANDALONE,
  surveyKernel,
} from '@hostkeel/host';
import { type Action, type DesiredHost, plural, printable } from '@hostkeel/host-model';
import type { Io } from '../command.js';
import { describeCost } from '../plan/words.js';
import type { Target } from './target.js';

const ON_HOLD = 'the host is on hold; remove /run/hostkeel/hold and run this again';

/** Compares a config with the host, printing each warning and each reason to refuse it. */
export async function prepare(
  { host }: Target,
  desired: DesiredHost,
  io: Io,
  options?: PrepareOptions,
): Promise<Prepared> {
  try {
    const prepared = await host.prepare(desired, options);
    for (const warning of prepared.warnings) io.err(`warning: ${printable(warning)}\n`);
    return prepared;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    for (const problem of error.problems) io.err(`error: ${printable(problem)}\n`);
    throw new Error(
      `the host refuses the config, with ${plural(error.problems.length, 'problem')}; nothing was changed`,
      { cause: error },
    );
  }
}

/** Ends what an earlier command left open: a change that was cut short, or one that waited for its reboot. */
export async function finishEarlier(target: Target, io: Io): Promise<void> {
  const { open, held } = await target.host.state();
  if (held) throw new Error(ON_HOLD);
  if (!open) return;
  if (originOf(open.id) !== 'cli') {
    throw new Error(`the node's agent is moving this host to ${open.config}; try again when it has finished`);
  }
  const progress = await target.host.resume();
  const outcome = progress && (await carryOn(target, progress, open.id));
  if (!outcome) throw new Error(`the change to ${open.config} is waiting for its reboot; try again after it`);
  io.err(
    printable(
      `The earlier change to ${open.config} is ${outcome.reason ? `rolled back: ${outcome.reason}` : 'committed'}.`,
    ) + '\n',
  );
}

/** Resolves with false if the machine is rebooting, so that the change is not final yet. */
export async function transact(
  target: Target,
  prepared: Prepared,
  actions: readonly Action[],
  installation: string = STANDALONE,
): Promise<boolean> {
  const id = newTransactionId('cli');
  const outcome = await carryOn(
    target,
    await target.host.apply(prepared, { id, installation, actions, unattended: true }),
    id,
  );
  if (outcome?.result === 'rolled-back')
    throw new Error(`the change was rolled back: ${outcome.reason ?? ''}`);
  return outcome !== undefined;
}

/** A sentence to add after a change under a scratch root. */
export function unrunActions({ live }: Target, actions: Action[], { operations = [] }: Prepared): string {
  const none = actions.every(({ type }) => type === 'None');
  const unrun = [...operations, ...(none ? [] : [describeCost({ drain: false, actions })])];
  return live || unrun.length === 0
    ? ''
    : printable(` Not run, because that is not this machine: ${unrun.join(', ')}.`);
}

/** Says what a committed change has left undone, such as a blocked module that stays loaded. */
export async function warnOfUnmet(target: Target, io: Io): Promise<void> {
  for (const text of (await surveyKernel(target))?.unmet ?? []) io.err(`warning: ${text}\n`);
}

async function carryOn(target: Target, progress: Progress, id: string): Promise<Outcome | undefined> {
  if (progress.stage === 'ended') return progress.outcome;
  if (progress.stage === 'held') throw new Error(ON_HOLD);
  if (progress.stage === 'applied') return carryOn(target, await target.host.commit(id), id);
  // A recorded reboot is over at once.
  const next = target.live ? undefined : await target.host.resume();
  return next && carryOn(target, next, id);
}
