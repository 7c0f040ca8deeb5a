import { Label, MACHINE_CONFIG_GROUP } from './names.js';
import type { MachineConfigPool } from './resources/machine-config-pool.js';

function builtInPool(role: 'master' | 'worker'): MachineConfigPool {
  const master = role === 'master';
  return {
    // Spelt out, so that a render need not build the schema of pools.
    apiVersion: `${MACHINE_CONFIG_GROUP}/v1`,
    kind: 'MachineConfigPool',
    metadata: {
      name: role,
      labels: {
        [Label.builtInPool]: '',
        [`pools.operator.${MACHINE_CONFIG_GROUP}/${role}`]: '',
        ...(master && { [`operator.${MACHINE_CONFIG_GROUP}/required-for-upgrade`]: '' }),
      },
    },
    spec: {
      machineConfigSelector: { matchLabels: { [Label.role]: role } },
      // Outside OpenShift no label marks a worker, so a worker is any node that is not control plane.
      nodeSelector: {
        matchExpressions: [{ key: Label.controlPlane, operator: master ? 'Exists' : 'DoesNotExist' }],
      },
    },
  };
}

/** The pools that config-renderer creates, and that offline commands assume. */
export const BUILT_IN_POOLS: readonly MachineConfigPool[] = [builtInPool('master'), builtInPool('worker')];
