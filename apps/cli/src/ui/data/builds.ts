import {
  BuildLabel,
  BUILDS_NAMESPACE,
  buildState,
  builtImage,
  findCondition,
  Label,
  type MachineOSBuild,
  MachineOSBuilds,
} from '@hostkeel/api';
import { logIn } from '@hostkeel/builds';
import { messageOf, printable } from '@hostkeel/host-model';
import { hasCode, type KubeClient, type Pod, Pods } from '@hostkeel/kube';
import type { BuildLog, BuildRow } from '@hostkeel/overview';
import { showableLog } from './log-text.js';

const LIMITS = { tailLines: 2000, limitBytes: 1024 * 1024 };
/** A build has a pod for each architecture and one for the index, and more after evictions. */
const MOST_PODS = 8;

interface Step {
  pod: Pod;
  container: string;
  title: string;
}

export function buildRow(build: MachineOSBuild): BuildRow {
  const { metadata, spec, status } = build;
  const [config, image] = [(spec.machineConfig ?? spec.desiredConfig)?.name, builtImage(build)];
  const [message = ''] = messageIn(build).split('\n');
  return {
    name: metadata.name,
    osConfig: printable(spec.machineOSConfig.name),
    config: config && printable(config),
    state: buildState(build) ?? 'Waiting',
    message: showableLog(message).replace(/\s+/g, ' '),
    created: metadata.creationTimestamp ?? '',
    started: status?.buildStart,
    ended: status?.buildEnd,
    image: image && printable(image),
  };
}

/** The output of a build's pods, or failing that, the end that its status keeps. Undefined if there is no such build. */
export async function readBuildLog(kube: KubeClient, name: string): Promise<BuildLog | undefined> {
  // An empty name would make the request a list.
  const build = name === '' ? undefined : await kube.get(MachineOSBuilds, name);
  if (!build) return undefined;
  const builder = (build.status?.builder ?? build.status?.builderReference)?.imageBuilderType;
  if (builder === undefined) return keptLog(build, 'No builder has run this build.');
  if (builder !== 'Job' && builder !== 'PodImageBuilder')
    return keptLog(build, `The builder ${printable(builder)} runs no pod whose log could be read.`);

  let pods: Pod[];
  try {
    const labelSelector = `${BuildLabel.build}=${build.metadata.name}`;
    pods = await kube.list(Pods, { namespace: BUILDS_NAMESPACE, labelSelector });
  } catch (error) {
    if (!hasCode(error, 403)) throw error;
    return keptLog(build, `You may not list the pods in ${BUILDS_NAMESPACE}.`);
  }
  const steps = stepsOf(pods);
  if (steps.length > 0) return readSteps(kube, build, steps);
  const isOver = build.status?.buildEnd !== undefined;
  return keptLog(build, isOver ? "The build's pod is gone." : "The build's pod has not started yet.");
}

async function readSteps(kube: KubeClient, build: MachineOSBuild, steps: Step[]): Promise<BuildLog> {
  const results = await Promise.all(
    steps.map(async ({ pod, container, title }) => {
      try {
        const text = await kube.podLog(pod.metadata, { container, ...LIMITS });
        return { title, text, note: describeCut(title, text) };
      } catch (error) {
        return { title, note: describeFailure(error) };
      }
    }),
  );
  const sections = results.flatMap(({ title, text }) =>
    text?.trim() ? [{ title, text: showableLog(text) }] : [],
  );
  const note = [...new Set(results.flatMap((result) => result.note ?? []))].join(' ');
  const isPartial = results.some(({ text }) => text === undefined || isCutShort(text));
  if (!isPartial) return { sections, ...(note && { note }) };
  const kept = keptLog(build, note);
  return { ...kept, sections: [...sections, ...kept.sections] };
}

/** The containers that have started, in order. Asking for the log of any other is an error. */
function stepsOf(pods: readonly Pod[]): Step[] {
  const order = ({ metadata }: Pod): string => `${metadata.creationTimestamp ?? ''} ${metadata.name}`;
  const latest = pods.toSorted((a, b) => (order(a) < order(b) ? -1 : 1)).slice(-MOST_PODS);
  return latest.flatMap((pod) => {
    const { initContainerStatuses = [], containerStatuses = [] } = pod.status ?? {};
    const where = pods.length > 1 ? ` (${pod.spec.nodeSelector?.[Label.arch] ?? pod.metadata.name})` : '';
    return [...initContainerStatuses, ...containerStatuses]
      .filter(({ state }) => state?.running ?? state?.terminated)
      .map(({ name }) => ({ pod, container: name, title: printable(`${name}${where}`) }));
  });
}

/** The limit on bytes counts from the first line that is sent, so it costs the end. */
function isCutShort(text: string): boolean {
  return Buffer.byteLength(text) >= LIMITS.limitBytes;
}

function describeCut(title: string, text: string): string | undefined {
  if (isCutShort(text)) return `The log of ${title} is cut off after 1 MiB.`;
  return text.split('\n').length > LIMITS.tailLines
    ? `Only the last ${LIMITS.tailLines} lines of ${title} are shown.`
    : undefined;
}

function describeFailure(error: unknown): string {
  if (hasCode(error, 403)) return `You may not read the logs of pods in ${BUILDS_NAMESPACE}.`;
  return `The API server gave no log from the pod's node: ${showableLog(messageOf(error))}.`;
}

function keptLog(build: MachineOSBuild, why: string): BuildLog {
  const log = logIn(messageIn(build));
  if (!log) return { sections: [], note: why };
  return {
    sections: [{ title: 'The end of the log', text: showableLog(log) }],
    note: `${why} The build's status keeps the end of the log.`,
  };
}

/** Until a build has a state, Prepared says why not. */
function messageIn(build: MachineOSBuild): string {
  return findCondition(build, buildState(build) ?? 'Prepared')?.message ?? '';
}
