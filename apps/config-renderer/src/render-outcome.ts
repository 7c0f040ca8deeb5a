import {
  type ConditionUpdate,
  findCondition,
  type Happening,
  type MachineConfig,
  type MachineConfigPool,
  MachineConfigs,
  pinOf,
  poolOfRenderedConfig,
  selectorProblem,
  typeMeta,
} from '@hostkeel/api';
import { describeFinding, type Provenance, renderPool, sizeProblem, sourceProblems } from '@hostkeel/render';

const MAX_LISTED = 20;

export type RenderOutcome =
  | { rendered: MachineConfig; order: string[]; provenance: Provenance; warnings: string[] }
  | { rendered?: undefined; reason: string; message: string };

/** What a pool's selected configs come to in a cluster, which refuses some things that offline only warns of. */
export function renderOutcome(
  pool: MachineConfigPool,
  selected: readonly MachineConfig[],
  schemes: ReadonlySet<string>,
): RenderOutcome {
  const badSelector = selectorProblem(pool.spec.machineConfigSelector);
  if (badSelector) return { reason: 'InvalidSelector', message: `spec.machineConfigSelector ${badSelector}` };

  // A NotIn selector also matches the rendered configs, which have no labels.
  const inputs = selected.filter(({ metadata }) => !poolOfRenderedConfig(metadata.name));
  const { rendered, order, findings, provenance } = renderPool(
    pool.metadata.name,
    inputs,
    undefined,
    schemes,
  );
  const described = (severity: string): string[] =>
    findings.filter((finding) => finding.severity === severity).map(describeFinding);
  if (!rendered) return { reason: 'InvalidConfig', message: listLines(described('error')) };

  const tooLarge = sizeProblem(rendered);
  if (tooLarge) return { reason: 'TooLarge', message: tooLarge };
  const unreadable = sourceProblems(rendered, schemes);
  if (unreadable.length > 0) return { reason: 'UnsupportedSource', message: listLines(unreadable) };
  return { rendered, order, provenance, warnings: described('warning') };
}

/** The events for a change of RenderDegraded. Its message may quote a config, so they only point at it. */
export function renderHappenings(
  pool: MachineConfigPool,
  { status, reason = '' }: Omit<ConditionUpdate, 'type'>,
): Happening[] {
  const see = `See: kubectl describe machineconfigpool ${pool.metadata.name}`;
  if (status) return [{ reason: 'RenderFailed', message: `Cannot render: ${reason}. ${see}`, warning: true }];
  if (reason === 'RenderedWithWarnings')
    return [{ reason, message: `The configs have warnings. ${see}`, warning: true }];
  if (reason === 'FetchingSource') return [];
  const failed = findCondition(pool, 'RenderDegraded')?.status === 'True';
  return failed ? [{ reason: 'RenderRecovered', message: 'The configs render again' }] : [];
}

export interface Target {
  configuration: MachineConfigPool['spec']['configuration'];
  unpin: boolean;
}

/** A pin holds for as long as the inputs render to what it was placed against, however often they are applied. */
export function targetFor(
  pool: MachineConfigPool,
  rendered: string,
  order: readonly string[],
  pin = pinOf(pool),
): Target {
  const { configuration } = pool.spec;
  if (pin?.from === rendered) {
    return {
      configuration: configuration?.name === pin.config ? configuration : { name: pin.config },
      unpin: false,
    };
  }
  const source = order.map((name) => ({ ...typeMeta(MachineConfigs), name }));
  return { configuration: { name: rendered, source }, unpin: true };
}

export function listLines(lines: readonly string[]): string {
  const more =
    lines.length > MAX_LISTED ? [`and ${lines.length - MAX_LISTED} more; "hostkeel lint" lists all`] : [];
  return [...lines.slice(0, MAX_LISTED), ...more].join('\n');
}
