import type { LabelSelector, MachineConfig } from '@hostkeel/api';
import type { NodeView } from '@hostkeel/host-model';
import {
  decodeTemplateUrl,
  isTemplateUrl,
  type Placeholder,
  placeholdersIn,
  valueOf,
} from '@hostkeel/template';
import * as z from 'zod';
import { ignitionOf, partsOf } from '../rendered-config.js';
import type { Variant } from './schema.js';

// A node's basis is what its config has read of the Node object. It is JSON, from each label or address to
// its value or null. When one of those changes, the same rendered config means something else for the node.

/** Every watcher of Nodes receives it. */
export const MAX_BASIS_LENGTH = 16 * 1024;

const basisSchema = z.array(z.tuple([z.string(), z.string().nullable()]));

type Facts = Pick<NodeView, 'name' | 'labels' | 'addresses'>;

/** The labels and addresses that choose among `variants`, or that the templates of a node's `own` config use. */
export function factsRead(variants: readonly Variant[], own: MachineConfig): string[] {
  const selected = variants.flatMap(({ when }) => keysOf(when?.nodeSelector));
  const placeholders = (ignitionOf(own).storage?.files ?? [])
    .flatMap(partsOf)
    .filter(({ source }) => isTemplateUrl(source))
    .flatMap(({ source }) => placeholdersIn(decodeTemplateUrl(source)));
  return [...new Set([...selected.map((key) => `label ${key}`), ...placeholders.flatMap(factOf)])].sort();
}

/** Undefined for a config that reads nothing. */
export function basisFrom(facts: readonly string[], node: Facts): string | undefined {
  if (facts.length === 0) return undefined;
  const basis = JSON.stringify(facts.map((fact) => [fact, read(fact, node)]));
  if (basis.length <= MAX_BASIS_LENGTH) return basis;
  throw new Error(
    `the labels and addresses that the config reads take ${basis.length} bytes, over the limit of 16 KiB; read fewer`,
  );
}

/** Whether a node still has all that a config read of it. A basis that cannot be read does not hold. */
export function basisHolds(basis: string | undefined, node: Facts): boolean {
  if (!basis) return true;
  try {
    return basisSchema.parse(JSON.parse(basis)).every(([fact, value]) => read(fact, node) === value);
  } catch {
    return false;
  }
}

function keysOf({ matchLabels = {}, matchExpressions = [] }: LabelSelector = {}): string[] {
  return [...Object.keys(matchLabels), ...matchExpressions.map(({ key }) => key)];
}

/** A node's name never changes. */
function factOf(placeholder: Placeholder): string[] {
  if (placeholder.of === 'name') return [];
  if (placeholder.of === 'label') return [`label ${placeholder.key}`];
  return [`address ${placeholder.type} ${placeholder.family ?? ''}`.trim()];
}

function read(fact: string, node: Facts): string | null {
  const [of, name = '', family] = fact.split(' ');
  const placeholder: Placeholder =
    of === 'label'
      ? { of, key: name }
      : { of: 'address', type: name, ...((family === 'v4' || family === 'v6') && { family }) };
  return valueOf(placeholder, node) ?? null;
}
