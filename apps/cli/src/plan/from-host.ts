import { hostname } from 'node:os';
import {
  hostnameOf,
  type PathPreview,
  platformOf,
  type Prepared,
  previewPaths,
  storedConfig,
} from '@hostkeel/host';
import type { Change, ChangeKind, DesiredHost } from '@hostkeel/host-model';
import { diffRendered, type FieldChange, renderPool } from '@hostkeel/render';
import type { Io } from '../command.js';
import { desiredHost } from '../host/desired.js';
import { openTarget, type Target } from '../host/target.js';
import { prepare } from '../host/transaction.js';
import { chooseNode } from '../node/choose-node.js';
import type { NodeOptions } from '../node/options.js';
import { renderFiles, type Rendering, renderingOf, type RenderOptions } from '../rendering.js';
import { contextOf } from './context.js';
import type { PoolPlan } from './pool-plan.js';

const LIVE_KINDS: readonly ChangeKind[] = ['sysctl', 'module', 'check', 'initramfs', 'upgrade'];

const keyOf = ({ kind, name }: Pick<Change, 'kind' | 'name'>): string => `${kind} ${name}`;

/**
 * Renders the inputs and prepares them on a host, changing nothing. `beforeApply` runs once the inputs are known
 * to be good. Without it the result is only for showing, and no image is fetched.
 */
export async function compareWithHost(
  root: string,
  options: RenderOptions & NodeOptions,
  io: Io,
  beforeApply?: (target: Target) => Promise<void>,
): Promise<{ target: Target; prepared: Prepared; plan: PoolPlan }> {
  const target = await openTarget(root);
  // The kubelet names a node by the running host's name, in lower case.
  const name = target.root === '/' ? hostname() : hostnameOf(target.root);
  const node = chooseNode(options, { platform: platformOf(target.root), hostname: name?.toLowerCase() });
  const rendering = await renderFiles(options, node, 'fail', io);
  const context = contextOf(rendering.inputs, rendering.pool);
  const desired = await desiredHost(rendering, node.view);
  await beforeApply?.(target);
  const prepared = await prepare(target, desired, io, { image: beforeApply ? 'stage' : 'compare' });
  const plan = await planForHost(target, rendering, desired, prepared);
  return { target, prepared, plan: { ...plan, context: { ...context, host: prepared.host } } };
}

/** A host's real differences, each with the config that supplies the entry. */
async function planForHost(
  target: Target,
  rendering: Rendering,
  desired: DesiredHost,
  { changes, upgraded }: Prepared,
): Promise<Omit<PoolPlan, 'context'>> {
  const { pool, rendered } = rendering;
  const entries = diffRendered(renderingOf(pool, renderPool(pool, [])), rendering);
  const sources = new Map(entries.map((entry) => [keyOf(entry), entry.source]));
  const details = new Map<string, FieldChange[]>();
  // What a path holds now is as secret as what it is to hold.
  const files = [...desired.files, ...(storedConfig(target.root)?.files ?? [])];
  const secrets = new Set(files.filter(({ secret }) => secret).map(({ path }) => path));
  for (const preview of previewPaths(target, desired)) {
    const secret = secrets.has(preview.name) || secrets.has(preview.path);
    details.set(keyOf(preview), [
      ...(details.get(keyOf(preview)) ?? []),
      ...differingFields(preview, secret),
    ]);
  }
  // No path shows these, so the config's own words do.
  for (const entry of entries) {
    const rules = entry.details.filter(({ field }) => ['absent', 'exclusive'].includes(field));
    const stated = LIVE_KINDS.includes(entry.kind) ? entry.details : rules;
    if (stated.length > 0) details.set(keyOf(entry), stated);
  }
  return {
    name: pool,
    from: (await target.host.state()).current?.config ?? 'no config',
    to: rendered.metadata.name,
    changes: changes.map((change) => ({
      ...change,
      source: sources.get(keyOf(change)),
      details: details.get(keyOf(change)),
      ...(change.kind === 'upgrade' && { packages: upgraded }),
    })),
  };
}

function differingFields({ kind, path, before, after, hidden }: PathPreview, secret: boolean): FieldChange[] {
  return (['mode', 'owner', 'target', 'contents'] as const).flatMap((field) => {
    const [old, now] = [before[field], after[field]];
    const same = Buffer.isBuffer(old) && Buffer.isBuffer(now) ? old.equals(now) : old === now;
    const unremarkable =
      ['mode', 'owner'].includes(field) &&
      (now === undefined || now === '0644' || now === '0:0') &&
      (!old || !now);
    // A unit is several paths, so each is named.
    const label = kind !== 'unit' ? field : field === 'contents' ? path : `${path} ${field}`;
    if (field === 'contents' && (hidden || (secret && !same))) return [{ field: label }];
    return same || unremarkable ? [] : [{ field: label, before: old, after: now }];
  });
}
