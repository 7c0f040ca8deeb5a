import {
  type MachineConfig,
  MachineConfigPools,
  MachineConfigs,
  MachineConfigurations,
  MachineOSConfigs,
  type ObjectMeta,
  poolOfRenderedConfig,
  RolloutPolicies,
} from '@hostkeel/api';
import type { Finding, Schemes } from '@hostkeel/ignition';
import { adoptRendered, renderPool } from '@hostkeel/render';
import type { PolicyCheck } from '@hostkeel/rollout';
import { readMetadata } from './metadata.js';
import { readPool } from './pool.js';
import { readOSConfig } from './os-config.js';
import { readConfiguration, readRolloutPolicy } from './policies.js';
import { checkRollout } from './rollout.js';

/** All that can be said of an object without knowing any other. Kinds that have no checks give nothing. */
export function checkObject(
  object: Record<string, unknown>,
  check: PolicyCheck,
  schemes?: Schemes,
): Finding[] {
  if (object.kind === MachineOSConfigs.kind) return readOSConfig(object).findings;
  const { metadata, findings } = readMetadata(object.metadata);
  return metadata
    ? [...findings, ...checkSpec(metadata, object, schemes), ...checkRollout(object, check)]
    : findings;
}

function checkSpec(metadata: ObjectMeta, object: Record<string, unknown>, schemes?: Schemes): Finding[] {
  switch (object.kind) {
    case MachineConfigs.kind:
      return checkConfig({ ...object, metadata }, schemes);
    case MachineConfigPools.kind:
      return readPool(metadata, object.spec).findings;
    case MachineConfigurations.kind:
      return readConfiguration(metadata, object).findings;
    case RolloutPolicies.kind:
      return readRolloutPolicy(metadata, object).findings;
    default:
      return [];
  }
}

function checkConfig(config: MachineConfig, schemes?: Schemes): Finding[] {
  const rendered = poolOfRenderedConfig(config.metadata.name) !== undefined;
  return (
    rendered ? adoptRendered(config, undefined, schemes) : renderPool('alone', [config], undefined, schemes)
  ).findings;
}
