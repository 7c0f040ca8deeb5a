import {
  type MachineConfigPool,
  machineConfigPoolSpec,
  type ObjectMeta,
  selectorProblem,
} from '@hostkeel/api';
import { error, type FieldPath, type Finding, shape, warning } from '@hostkeel/ignition';

/** Of a pool, only the selector matters offline. */
export function readPool(
  metadata: ObjectMeta,
  spec: unknown,
): { pool: MachineConfigPool; findings: Finding[] } {
  const at = ['spec', 'machineConfigSelector'];
  const given = shape.isRecord(spec) ? (spec.machineConfigSelector ?? undefined) : undefined;
  const { data: selector, error: failure } =
    machineConfigPoolSpec.shape.machineConfigSelector.safeParse(given);
  const problem = selectorProblem(selector);
  const findings = [
    ...(failure?.issues ?? []).map(({ path, message }) =>
      error([...at, ...(path as FieldPath)], `${message}; correct it`),
    ),
    ...(problem ? [error(at, `the selector ${problem}`)] : []),
    ...(given === undefined
      ? [warning(at, 'the pool selects no MachineConfig; add a machineConfigSelector')]
      : []),
  ];
  return { pool: { metadata, spec: { machineConfigSelector: selector } }, findings };
}
