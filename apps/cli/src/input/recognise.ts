import {
  CUSTOM_RESOURCES,
  HOSTKEEL_GROUP,
  MachineConfigPools,
  MachineConfigs,
  type Resource,
  typeMeta,
} from '@hostkeel/api';
import { closest, error, type Finding, isRecord, quote, warning } from '@hostkeel/ignition';
import { isOfType } from './identity.js';

const API_VERSION = typeMeta(MachineConfigs).apiVersion;
/** Real kinds that are only a few letters away from those that are read. */
const NEIGHBOURS = [
  ...CUSTOM_RESOURCES.map(({ kind }) => kind),
  'KubeletConfiguration',
  'KubeadmConfig',
  'ImageContentPolicy',
];

/**
 * Why an object cannot be taken for the MachineConfig, pool or one of `more` that it seems meant to be.
 * Objects of other kinds have no such problem.
 */
export function checkType(object: Record<string, unknown>, more: readonly Resource[]): Finding | undefined {
  const { apiVersion, kind } = object;
  if (typeof kind !== 'string' || kind === '') return checkUntyped(object);
  const known = [MachineConfigs, MachineConfigPools, ...more];
  if (known.some((resource) => isOfType(object, resource))) return undefined;
  const group = typeof apiVersion === 'string' ? (apiVersion.split('/')[0] ?? '') : '';
  const groups = known.map((resource) => resource.group);
  const nearGroup =
    !group.includes('.') || /^(machine-?conf|hostkeel)/i.test(group) || closest(group, groups);
  const namesake = known.find((resource) => resource.kind === kind);
  if (namesake) {
    const right = typeMeta(namesake).apiVersion;
    const mend = `write "apiVersion: ${right}"`;
    const guess = more.includes(namesake) ? `did you mean "${right}"?` : mend;
    return nearGroup
      ? error(
          ['apiVersion'],
          `this is not the apiVersion of ${/^[AEIOU]/.test(kind) ? 'an' : 'a'} ${kind}; ${guess}`,
        )
      : warning(['apiVersion'], `skipped as a ${kind} of another API; if it is meant for Hostkeel, ${mend}`);
  }
  const kinds = known.map((resource) => resource.kind);
  const meant = nearGroup && !NEIGHBOURS.includes(kind) ? closest(kind, kinds) : undefined;
  return meant ? error(['kind'], `${quote(kind)} is no known kind; did you mean "${meant}"?`) : undefined;
}

function checkUntyped(object: Record<string, unknown>): Finding {
  const { apiVersion, spec, ignition } = object;
  if (isRecord(ignition)) {
    return error([], 'this is a bare Ignition config; put it under spec.config of a MachineConfig');
  }
  if (typeof apiVersion === 'string' && apiVersion.startsWith(`${HOSTKEEL_GROUP}/`))
    return error(['kind'], 'the kind is missing; add one, such as "kind: HostConfig"');
  if (apiVersion === API_VERSION || (isRecord(spec) && isRecord(spec.config))) {
    return error(['kind'], 'the kind is missing; add "kind: MachineConfig"');
  }
  return warning([], 'skipped, because it has no kind; add apiVersion and kind if it is a Kubernetes object');
}
