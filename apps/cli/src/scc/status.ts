import { setTimeout as delay } from 'node:timers/promises';
import { findCondition, type SccBaseline, type SccBaselineStatus } from '@hostkeel/api';
import { printable } from '@hostkeel/host-model';
import type { KubeClient } from '@hostkeel/kube';
import type { Command } from 'commander';
import { withCluster } from '../cluster/connect.js';
import { addClusterOptions, type ClusterOptions } from '../cluster/options.js';
import { timeoutOption } from '../cluster/timeout.js';
import { addExamples, Exit, type ExitStatus, type Io, outputOption, toJson, toLines } from '../command.js';
import { readBaselines } from './baselines.js';
import { describeDifference } from './diff.js';

const POLL_MS = 200;

export interface Summary extends Required<Omit<SccBaselineStatus, 'observedGeneration'>> {
  name: string;
  mode: string;
  ready: boolean;
  upgradeable: boolean;
}

export function define(command: Command): void {
  command
    .summary('show which SCCs are modified, and whether that blocks an upgrade')
    .description(
      "Shows each SCC's state, its modified fields with both values, and what was overwritten. " +
        'It exits 3 while a baseline has Upgradeable=False.',
    )
    .argument('[baseline]', 'only this SCCBaseline')
    .addOption(timeoutOption('how long to wait for a status that is out of date').default(10))
    .addOption(outputOption('text'));
  addClusterOptions(command);
  addExamples(command, 'hostkeel scc status && oc adm upgrade --to-latest');
}

export async function run(
  options: ClusterOptions & { timeout: number; output: string },
  io: Io,
  [name]: readonly string[],
): Promise<ExitStatus> {
  const baselines = (await withCluster(options, (kube) => observed(kube, name, options.timeout))).map(
    summarise,
  );
  if (baselines.length === 0) io.err('The cluster has no SCCBaseline, so no SCC is checked.\n');
  io.out(
    options.output === 'json' ? toJson({ baselines }) : toLines(baselines.flatMap(describe).map(printable)),
  );
  const gates = baselines.map((baseline) => findCondition({ status: baseline }, 'Upgradeable')?.status);
  if (gates.includes('False')) return Exit.differences;
  if (gates.includes('Unknown'))
    throw new Error('not every SCC could be compared; mend the manifests named above');
  return Exit.success;
}

/** A status from before the latest edit could let an upgrade through that the new spec would block. */
async function observed(kube: KubeClient, name: string | undefined, seconds: number): Promise<SccBaseline[]> {
  const deadline = Date.now() + seconds * 1000;
  for (;;) {
    const baselines = await readBaselines(kube, name);
    const behind = baselines
      .filter(({ metadata, status }) => (status?.observedGeneration ?? -1) < (metadata.generation ?? 0))
      .map(({ metadata }) => metadata.name);
    if (behind.length === 0) return baselines;
    if (Date.now() >= deadline) {
      throw new Error(
        `the status of ${behind.join(', ')} is still out of date after ${seconds} s; check that scc-reconciler is running`,
      );
    }
    await delay(POLL_MS);
  }
}

export function summarise(baseline: SccBaseline): Summary {
  const { conditions = [], sccs = [], overwritten = [] } = baseline.status ?? {};
  return {
    name: baseline.metadata.name,
    mode: baseline.spec.mode ?? 'VolumesOnly',
    ready: findCondition(baseline, 'Ready')?.status === 'True',
    upgradeable: (findCondition(baseline, 'Upgradeable')?.status ?? 'True') === 'True',
    conditions,
    sccs,
    overwritten,
  };
}

function describe({ name, mode, conditions, sccs, overwritten }: Summary): string[] {
  return [
    `Baseline ${name} (${mode})`,
    ...conditions
      .filter(({ type }) => type === 'Ready' || type === 'Upgradeable')
      .map(({ type, status, message }) => `  ${type}=${status}${message ? `: ${message}` : ''}`),
    ...sccs.flatMap(({ name: scc, state, message, modifiedFields = [] }) => [
      `  ${scc}: ${state}${message ? `: ${message}` : ''}`,
      ...modifiedFields.map((difference) => `    ${describeDifference(difference)}`),
    ]),
    ...overwritten.flatMap(({ name: scc, time, fields }) => [
      `  ${scc} was overwritten at ${time}`,
      ...fields.map(({ field, live, desired }) => `    ${field}: ${live} -> ${desired}`),
    ]),
  ];
}
