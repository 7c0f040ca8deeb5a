import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { type DesiredHost, messageOf, type Upgrade, wasInterrupted } from '@hostkeel/host-model';
import * as z from 'zod';
import { bytes } from '../disk/writer.js';
import type { Occasion } from '../effects/effect.js';
import { StalePlan } from '../host.js';
import { declarationsOf } from '../packages/declared.js';
import { STATE, STATE_DIRECTORY } from '../state/layout.js';
import { upgradeTerms, type Work } from './terms.js';

export const SUBJECT = 'upgrade';
const RESOLVED = 'resolved.json';

/** Their versions must follow the control plane's, which is the job of the tool that upgrades the cluster. */
const KUBERNETES = ['kubelet', 'kubeadm', 'kubectl', 'cri-o', 'rke2-server', 'rke2-agent', 'rke2-common'];

const resolved = z.object({ question: z.unknown(), work: upgradeTerms.shape.work.unwrap() });

export function packagesToLeave(desired: DesiredHost): string[] {
  const decided = declarationsOf(desired).filter(
    ({ says }) => says.version ?? (says.hold === true || says.absent),
  );
  return [...new Set([...decided.map(({ name }) => name), ...KUBERNETES])];
}

/** What the upgrades come to on this host. Under the lock, that is what was last downloaded. */
export async function resolveWork(occasion: Occasion, due: readonly Upgrade[]): Promise<Work> {
  const { store, phase, desired, findings } = occasion;
  const question = { due, leave: packagesToLeave(desired) };
  const saved = phase === 'compare' ? undefined : store.json(resolved, STATE.upgrade, RESOLVED);
  const earlier = isDeepStrictEqual(saved?.question, question) ? saved?.work : undefined;
  if (phase === 'apply') {
    if (!earlier) throw new StalePlan('the packages of the upgrade are no longer downloaded; try again');
    return earlier;
  }
  try {
    const work = await ask(occasion, due.some(({ scope }) => scope === 'all') ? 'all' : 'security');
    if (phase === 'stage')
      store.writer.replace(store.path(STATE.upgrade, RESOLVED), bytes(JSON.stringify({ question, work })));
    return work;
  } catch (error) {
    if (!earlier?.packages.length || wasInterrupted(error)) throw error;
    // A node prepares again after its drain, which may have taken away the very mirror or proxy.
    findings.warn(SUBJECT, `the packages that were downloaded earlier are used, as ${messageOf(error)}`);
    return earlier;
  }
}

async function ask(occasion: Occasion, scope: Upgrade['scope']): Promise<Work> {
  const { store, system, backEnds, phase, desired, findings } = occasion;
  if (!system.programs) {
    throw new Error(
      'no package manager may run under a root that is not a running machine; remove the field, or use --root / on the host',
    );
  }
  const download = phase === 'stage';
  if (download && !store.has(STATE.upgrade)) {
    store.makeDirectory();
    store.writer.makeDirectory(store.path(STATE.upgrade));
  }
  const directory = posix.join(STATE_DIRECTORY, STATE.upgrade);
  const request = { scope, leave: packagesToLeave(desired), directory, download };
  for (const { name, upgrades } of backEnds) {
    const change = await upgrades?.resolve(request, system.programs);
    if (!change) continue;
    const { packages, apply, repair = [], warnings = [] } = change;
    for (const warning of warnings) findings.warn(SUBJECT, warning);
    return { backEnd: name, packages, apply: packages.length > 0 ? apply : [], repair };
  }
  const names = backEnds.flatMap(({ name, upgrades }) => (upgrades ? [name] : []));
  throw new Error(
    `this host has no package manager that a back end can upgrade (tried: ${names.join(', ') || 'none'}); remove the field, or keep it from this node with a nodeSelector`,
  );
}
