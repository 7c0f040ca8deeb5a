import { isDeepStrictEqual } from 'node:util';
import { ConfigAnnotation, type MachineConfig } from '@hostkeel/api';
import { plural } from '@hostkeel/host-model';
import { describeKey, inlineContents, isDataUrl, octal, type Owner, type Resource } from '@hostkeel/ignition';
import { ownerOf } from '@hostkeel/plugin-api';
import { applies, type Origin, type When } from '@hostkeel/render';
import { selectorText } from '../node/variants.js';
import { describePart } from './contents.js';
import { describeOwner } from './entry.js';
import type { PoolConfig } from './pool-config.js';

/** What one config says of one field. The value is a summary, and never has contents in it. */
export interface Said {
  field: string;
  value: string;
  /** `same` is overridden by an equal value, and `unused` is in a variant for other nodes. */
  outcome: 'wins' | 'adds' | 'overridden' | 'same' | 'unused';
  /** The config whose value counts in its place. */
  by?: string;
}

export interface Setter {
  config: string;
  kind: Origin['kind'];
  location?: string;
  generatedBy?: string;
  /** The nodes that this part of the config is for. */
  variant?: string;
  applies: boolean;
  fields: Said[];
}

/** `origins` are in merge order. */
export function settersOf(origins: readonly Origin[], { node, configs, locate }: PoolConfig): Setter[] {
  const active = origins.filter(({ when }) => applies(when, node.view));
  return origins.map((origin) => {
    const index = active.indexOf(origin);
    const config = configs.find(({ metadata }) => metadata.name === origin.config);
    return {
      config: origin.config,
      kind: origin.kind,
      location: locate?.(origin),
      generatedBy: config && generatorOf(config),
      variant: origin.when && describeWhen(origin.when),
      applies: index >= 0,
      fields: statedFields(origin).map(([field, value]) => ({
        ...describeField(origin, field, value),
        ...(index < 0 ? { outcome: 'unused' } : outcomeOf(origin, field, active)),
      })),
    };
  });
}

/** An empty `contents` or owner overrides nothing. */
function statedFields({ fields }: Origin): [string, unknown][] {
  return [...fields].filter(([field, value]) => {
    if (value === undefined) return false;
    if (field === 'user' || field === 'group')
      return (value as Owner).id !== undefined || Boolean((value as Owner).name);
    return field !== 'contents' || typeof value === 'string' || (value as Resource).source !== undefined;
  });
}

/** A line and a block of one name are one edit. */
function slotOf(field: string): string {
  return field.replace(/^(line|block) /, 'edit ');
}

function valueIn(origin: Origin, field: string): unknown {
  return statedFields(origin).find(([each]) => slotOf(each) === slotOf(field))?.[1];
}

function outcomeOf(origin: Origin, field: string, active: readonly Origin[]): Pick<Said, 'outcome' | 'by'> {
  const later = active.slice(active.indexOf(origin) + 1).filter(({ name }) => name === origin.name);
  // A path that changes kind inherits nothing.
  const replacer = later.find(({ kind }) => kind !== origin.kind);
  if (replacer) return { outcome: 'overridden', by: replacer.config };
  if (origin.kind === 'sshkey') return { outcome: 'adds' };
  if (field === 'append') {
    const variant = later.findLast((each) => each.when && valueIn(each, 'contents') !== undefined);
    return variant && !origin.when && isFolded(active)
      ? { outcome: 'overridden', by: variant.config }
      : { outcome: 'adds' };
  }
  const winner = later.findLast((each) => valueIn(each, field) !== undefined);
  if (!winner) return { outcome: 'wins' };
  const same = isDeepStrictEqual(meaning(valueIn(origin, field)), meaning(valueIn(winner, field)));
  return { outcome: same ? 'same' : 'overridden', by: winner.config };
}

/** Plain appends have become part of the contents by the time that a variant replaces those. */
function isFolded(active: readonly Origin[]): boolean {
  const common = active.filter(({ when }) => !when);
  const contents = common.map((each) => valueIn(each, 'contents')).findLast(Boolean) ?? [];
  const parts = [contents, ...common.map((each) => valueIn(each, 'append') ?? [])].flat() as Resource[];
  return parts.every(({ source = '', compression }) => isDataUrl(source) && !compression);
}

/** The same bytes may be encoded in several ways. */
function meaning(value: unknown): unknown {
  const isPart = typeof value === 'object' && value !== null && 'source' in value;
  return (isPart && inlineContents(value as Resource)) || value;
}

function describeField({ kind, name }: Origin, field: string, value: unknown): Pick<Said, 'field' | 'value'> {
  if (kind === 'sshkey' && field.startsWith('key '))
    return { field: 'key', value: describeKey(String(value)) };
  if (kind === 'sshkey') return { field: field.split(' ')[0] ?? field, value: String(value) };
  if (kind === 'sysctl') return { field: name, value: String(value) };
  return { field: kind === 'module' ? `${name} ${field}` : field, value: describeValue(field, value) };
}

function describeValue(field: string, value: unknown): string {
  if (field === 'mode') return octal(value as number);
  if (field === 'user' || field === 'group') return describeOwner(value as Owner);
  if (field === 'append') return (value as Resource[]).map(describePart).join(', then ');
  if (field.startsWith('line ')) return 'one line';
  if (field === 'contents' && typeof value === 'object') return describePart(value as Resource);
  const isText = field === 'contents' || /^(block|dropin) /.test(field);
  return isText ? plural(Buffer.byteLength(value as string | Buffer), 'byte') : String(value);
}

function generatorOf({ metadata }: MachineConfig): string | undefined {
  const owner = ownerOf(metadata);
  if (owner) return `${owner.generator}, from ${owner.kind.split('.')[0] ?? ''}/${owner.key}`;
  return metadata.annotations?.[ConfigAnnotation.generatedBy] === undefined ? undefined : 'a controller';
}

function describeWhen({ nodeSelector, distributions, operatingSystems, runtimes }: When): string {
  const platforms = [distributions, operatingSystems, runtimes].flatMap((ids) => ids?.join(' or ') ?? []);
  const parts = [...platforms, ...(nodeSelector ? [selectorText(nodeSelector)] : [])];
  return parts.length > 0 ? `nodes with ${parts.join(' and ')}` : 'every node';
}
