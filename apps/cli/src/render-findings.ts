import { Label, type MachineConfig } from '@hostkeel/api';
import { warning } from '@hostkeel/ignition';
import { type ConfigFinding, knownPools, type RenderResult, sizeProblem, unselected } from '@hostkeel/render';
import { meantPool } from './choose-pool.js';
import { type Diagnostic, diagnosticOf, locationOf } from './diagnostics.js';
import { documentOf, type Inputs } from './input/inputs.js';

/** A result's findings with their places in the files. The size limit binds only a cluster, so it warns. */
export function diagnose(inputs: Inputs, { findings, rendered, order }: RenderResult): Diagnostic[] {
  const tooLarge = rendered && sizeProblem(rendered);
  if (!tooLarge) return place(inputs, findings);
  const sizes = order.map((config) => ({
    config,
    size: JSON.stringify(documentOf(inputs, config)?.object).length,
  }));
  const { config } = sizes.reduce((largest, each) => (each.size > largest.size ? each : largest));
  return place(inputs, [
    ...findings,
    { ...warning(['spec'], `a cluster would refuse this: ${tooLarge}`), config },
  ]);
}

export function strayWarnings(inputs: Inputs, strays: readonly MachineConfig[]): Diagnostic[] {
  const message = `no pool selects this config, so it is left out; label it "${Label.role}: worker" or another role`;
  return place(
    inputs,
    // A generator says so itself, in its own terms.
    strays
      .filter(({ metadata }) => !inputs.generated.has(metadata.name))
      .map(({ metadata }) => ({ ...warning(['metadata', 'labels'], message), config: metadata.name })),
  );
}

/** Offline, any role stands for a custom pool. In a cluster, one that no pool selects is ignored. */
export function misspeltRoles(inputs: Inputs): Diagnostic[] {
  const pools = knownPools(inputs.pools, []);
  const findings = unselected(pools, inputs.configs).flatMap(({ metadata }) => {
    const role = metadata.labels?.[Label.role];
    const meant = role && !inputs.generated.has(metadata.name) ? meantPool(role, pools.keys()) : undefined;
    const message = `no pool in the input selects this role; did you mean "${meant ?? ''}"?`;
    return meant ? [{ ...warning(['metadata', 'labels', Label.role], message), config: metadata.name }] : [];
  });
  return place(inputs, findings);
}

function place(inputs: Inputs, findings: readonly ConfigFinding[]): Diagnostic[] {
  return findings.flatMap(({ config, related, ...finding }) => {
    const document = documentOf(inputs, config);
    if (!document) return [];
    const other = related && documentOf(inputs, related.config);
    return {
      ...diagnosticOf(document, finding),
      config,
      ...(other && { related: locationOf(other, related.path) }),
    };
  });
}
