import {
  BUILD_STATES,
  BuildAnnotation,
  type BuildState,
  buildState,
  type ConditionUpdate,
  findCondition,
  type MachineOSBuild,
  parseImageReference,
  setConditions,
  type Standing,
  standingConditions,
  SUPERSEDED,
} from '@hostkeel/api';
import { printable } from '@hostkeel/host-model';

const LOG_LINES = 30;
const MAX_LOG_LENGTH = 4000;
const LOG_HEADING = 'The end of its log:';

/** Where a build has got to. It has no state until it has begun, or is known never to. */
export interface Step extends Standing {
  state?: BuildState;
  /** The builder that has taken it. */
  builder?: string;
  image?: string;
}

/** What a builder says of a build. */
type Progress =
  | { state: 'pending' | 'running' | 'interrupted'; message: string }
  | { state: 'succeeded'; digest: string }
  | { state: 'failed'; message: string; log: string };

export const CHECKING: Step = {
  kind: 'waiting',
  reason: 'Checking',
  message: 'Checking the secrets, the base image and the registry',
};

/** A cause that can be mended outside the build, which then goes on. */
export function blocked(reason: string, message: string): Step {
  return { kind: 'stalled', reason, message: printable(message) };
}

export function invalid(problems: readonly string[]): Step {
  const message = problems.map(printable).join('\n');
  return { state: 'Failed', kind: 'stalled', reason: 'InvalidInput', message };
}

export function prepared(builder: string): Step {
  const message = `The builder ${builder} has its inputs`;
  return { state: 'Prepared', kind: 'waiting', reason: 'Prepared', message, builder };
}

export function superseded(by: MachineOSBuild): Step {
  const message = `Stopped in favour of ${by.metadata.name}`;
  return { state: 'Interrupted', kind: 'stalled', reason: SUPERSEDED, message };
}

export function isFinished(build: MachineOSBuild): boolean {
  const state = buildState(build);
  return state === 'Succeeded' || state === 'Failed' || state === 'Interrupted';
}

/** The step of a build that has begun. Undefined progress means that the builder has nothing of it. */
export function stepOf(build: MachineOSBuild, progress: Progress | undefined): Step {
  const again = `To build again: kubectl annotate machineosconfig ${build.spec.machineOSConfig.name} ${BuildAnnotation.rebuild}=`;
  const ended = (state: BuildState, cause: string, log = ''): Step => {
    const end = log.trim() ? [LOG_HEADING, endOf(log)] : [];
    return { state, kind: 'stalled', reason: state, message: [printable(cause), ...end, again].join('\n') };
  };
  switch (progress?.state) {
    case undefined:
      return ended('Interrupted', 'The build was deleted before it ended');
    case 'interrupted':
      return ended('Interrupted', progress.message);
    case 'failed':
      return ended('Failed', progress.message, progress.log);
    case 'succeeded': {
      const repository = parseImageReference(build.spec.renderedImagePushSpec ?? '')?.repository ?? '';
      const image = `${repository}@${progress.digest}`;
      if (!parseImageReference(image)) return ended('Failed', 'The builder gave no valid digest');
      return { state: 'Succeeded', kind: 'done', reason: 'Ready', message: `Built ${image}`, image };
    }
    default: {
      // States only move forward, also between a builder's attempts.
      const state =
        progress?.state === 'running' || buildState(build) === 'Building' ? 'Building' : 'Prepared';
      return { state, kind: 'waiting', reason: state, message: printable(progress?.message ?? '') };
    }
  }
}

/** The end of the log that a step's message holds, between its heading and the last line. Empty if it has none. */
export function logIn(message: string): string {
  const [, heading, ...rest] = message.split('\n');
  return heading === LOG_HEADING ? rest.slice(0, -1).join('\n') : '';
}

function endOf(log: string): string {
  const lines = log.trimEnd().split(/\r?\n/).slice(-LOG_LINES);
  const text = lines.map((line) => printable(line.replaceAll('\t', '  '))).join('\n');
  return text.slice(-MAX_LOG_LENGTH).replace(/^\p{Surrogate}/u, '');
}

/** Upstream's five conditions, of which at most one is true. Until one is, Prepared says why not. */
export function stateConditions({ state, reason, message }: Step): ConditionUpdate[] {
  return BUILD_STATES.map((type) => ({
    type,
    status: type === state,
    ...(type === (state ?? 'Prepared') ? { reason, message } : { reason: `Not${type}` }),
  }));
}

/** The step that a build's status records. */
export function recordedStep(build: MachineOSBuild): Step {
  const {
    status,
    reason = CHECKING.reason,
    message = CHECKING.message,
  } = findCondition(build, 'Ready') ?? {};
  const kind = status === 'True' ? 'done' : findCondition(build, 'Stalled') ? 'stalled' : 'waiting';
  return { state: buildState(build), kind, reason, message };
}

export function buildStatus(build: MachineOSBuild, step: Step, now: Date): MachineOSBuild['status'] {
  const { state, builder, image } = step;
  const updates = [...stateConditions(step), ...standingConditions(step)];
  const conditions = setConditions(build.status?.conditions, updates, now);
  const time = now.toISOString();
  return {
    ...(state && { buildStart: time }),
    ...(state && step.kind !== 'waiting' && { buildEnd: time }),
    ...build.status,
    ...(builder && {
      builder: { imageBuilderType: builder },
      builderReference: { imageBuilderType: builder },
    }),
    ...(image && { digestedImagePushSpec: image, finalImagePullspec: image }),
    observedGeneration: build.metadata.generation,
    conditions,
  };
}
