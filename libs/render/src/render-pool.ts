import { Buffer } from 'node:buffer';
import { ConfigAnnotation, type Labels, type MachineConfig, MachineConfigs, typeMeta } from '@hostkeel/api';
import { groupBy, hasErrors, mergeConfigs, type Schemes } from '@hostkeel/ignition';
import { checkMerged, checkOverrides } from './conflicts.js';
import { checkExtrasConflicts } from './extras/conflicts.js';
import { mergeExtras } from './extras/merge.js';
import type { Additions } from './extras/schema.js';
import { applies, type Audience, renamed, specialise } from './extras/variants.js';
import type { ConfigFinding } from './findings.js';
import { digestOf, renderedName } from './identity.js';
import { checkLabelled, type Input, readInput } from './input.js';
import { decideKept } from './keep/decide.js';
import { checkKept, KEPT_ANNOTATION, keptAnnotation } from './keep/kept.js';
import { checkOsConflicts, mergeOsFields } from './os-fields.js';
import { roleOf } from './pools.js';
import { type Provenance, traceProvenance, withExtras } from './provenance.js';
import { checkTotalSize } from './total-size.js';

export interface RenderResult {
  /** Absent if any finding is an error. */
  rendered?: MachineConfig;
  /** The names of the inputs, in merge order. */
  order: string[];
  findings: ConfigFinding[];
  provenance: Provenance;
}

/** Worker configs come first, so that a custom pool's own configs override them whatever their names. */
function inMergeOrder(configs: readonly MachineConfig[]): MachineConfig[] {
  const rank = (config: MachineConfig): number => (roleOf(config) === 'worker' ? 0 : 1);
  return configs
    .map((config) => ({ config, key: Buffer.from(`${rank(config)}${config.metadata.name}`) }))
    .sort((a, b) => a.key.compare(b.key))
    .map(({ config }) => config);
}

/**
 * Merges the configs that a pool selects, given in any order. With a `node`, the result is what that node gets,
 * under a name of its own. Without, it carries every variant. `schemes` are the sources of the loaded plugins.
 */
export function renderPool(
  pool: string,
  configs: readonly MachineConfig[],
  node?: Audience,
  schemes?: Schemes,
): RenderResult {
  const ordered = inMergeOrder(configs);
  const order = ordered.map(({ metadata }) => metadata.name);
  const readings = ordered.map((config) => readInput(config, schemes));
  // The valid configs are merged even when others are not, so that one run reports their conflicts too.
  const inputs = readings.flatMap(({ input }) => input ?? []);
  const variants = readings
    .flatMap((reading) => reading.variants)
    .filter(({ when }) => !node || applies(when, node));
  const config = mergeConfigs(inputs.map((input) => input.config));
  const all = [...inputs, ...variants];
  const entries = traceProvenance(all);
  const { kept, findings: notKept } = decideKept(all, entries);
  const provenance = withExtras(entries, all);
  // Variants under one condition meet on a node for certain.
  const groups = node ? [variants] : [...groupBy(variants, ({ when }) => digestOf(when)).values()];
  const conflicts = [
    ...conflictsIn(inputs, config, variants.length === 0 ? entries : undefined),
    ...groups.flatMap((group) => (group.length > 0 ? conflictsIn([...inputs, ...group]) : [])),
  ];
  const findings = [
    ...ordered.flatMap(checkLabelled),
    ...readings.flatMap((reading) => reading.findings),
    ...new Map(conflicts.map((finding) => [JSON.stringify(finding), finding])).values(),
    ...notKept,
  ];
  if (hasErrors(findings)) return { order, findings, provenance };

  const spec = { config, ...mergeOsFields(inputs), ...mergeAdditions(inputs, variants) };
  const annotations: Labels = {
    ...keptAnnotation(kept),
    [ConfigAnnotation.generatedBy]: 'hostkeel',
    ...(spec.osImageURL && { [ConfigAnnotation.osImageOverridden]: 'true' }),
  };
  const metadata = { name: renderedName(pool, spec, annotations[KEPT_ANNOTATION]), annotations };
  const whole = { ...typeMeta(MachineConfigs), metadata, spec };
  const rendered = node && variants.length > 0 ? renamed(specialise(whole, node)) : whole;
  return { rendered, order, findings, provenance };
}

function conflictsIn(
  inputs: readonly Input[],
  merged = mergeConfigs(inputs.map(({ config }) => config)),
  provenance = traceProvenance(inputs),
): ConfigFinding[] {
  return [
    ...checkMerged(merged, provenance),
    ...checkTotalSize(merged, provenance),
    ...checkOsConflicts(inputs),
    ...checkOverrides(provenance),
    ...checkExtrasConflicts(inputs, provenance),
  ];
}

/** A config without additions has no such field, so that OpenShift's own tools can read it. */
function mergeAdditions(inputs: readonly Input[], variants: readonly Input[]): { hostkeel?: Additions } {
  const hostkeel: Additions = mergeExtras(inputs.map(({ extras }) => extras));
  if (variants.length > 0) {
    // Left unmerged, since what an `append` or a lone mode means depends on what lies beneath.
    hostkeel.variants = variants.map(({ when, config, spec: { kernelArguments, extensions }, extras }) => ({
      when,
      ...(Object.keys(config).length > 0 && { config: { ...config, ignition: { version: '3.6.0' } } }),
      ...(kernelArguments && { kernelArguments }),
      ...(extensions && { extensions }),
      ...extras,
    }));
  }
  return Object.keys(hostkeel).length > 0 ? { hostkeel } : {};
}

/** Takes a config that was rendered elsewhere as it is, once it has passed validation. */
export function adoptRendered(rendered: MachineConfig, node?: Audience, schemes?: Schemes): RenderResult {
  const { input, variants: given, findings: invalid } = readInput(rendered, schemes);
  const variants = given.filter(({ when }) => !node || applies(when, node));
  const all = input ? [input, ...variants] : [];
  const findings = [...invalid, ...checkKept(rendered)];
  const entries = traceProvenance(all);
  const result = { order: [rendered.metadata.name], findings, provenance: withExtras(entries, all) };
  if (!input || hasErrors(findings)) return result;
  const spec = {
    config: mergeConfigs([input.config]),
    ...mergeOsFields([{ ...input, generated: false }]),
    ...mergeAdditions([input], variants),
  };
  const { name, annotations: own } = rendered.metadata;
  const annotations = input.keep ? { ...own, ...keptAnnotation(decideKept(all, entries).kept) } : own;
  const whole = { ...typeMeta(MachineConfigs), metadata: { name, annotations }, spec };
  return { ...result, rendered: node ? specialise(whole, node) : whole };
}
