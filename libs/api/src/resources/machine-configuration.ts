import { openObject } from '@hostkeel/host-model';
import * as z from 'zod';
import { condition } from '../conditions.js';
import { keyedBy, type KubeObject, observedGeneration, STATUS_DEFAULT } from '../meta.js';
import type { CustomResource } from '../resource.js';

/** The only name that a MachineConfiguration may have. */
export const MACHINE_CONFIGURATION_NAME = 'cluster';

export const USER_ACTIONS = ['Reboot', 'Drain', 'Reload', 'Restart', 'DaemonReload', 'None'] as const;
const UNIT_TYPES = 'service|socket|device|mount|automount|swap|target|path|timer|snapshot|slice|scope';

/** One step of a rule. Only a status holds `Special`. */
export interface PolicyAction {
  type: (typeof USER_ACTIONS)[number] | 'Special';
  reload?: { serviceName: string };
  restart?: { serviceName: string };
}

export interface NodeDisruptionPolicy {
  files?: { path: string; actions: PolicyAction[] }[];
  units?: { name: string; actions: PolicyAction[] }[];
  sshkey?: { actions: PolicyAction[] };
}

/** Stated twice, side by side: in CEL for the API server, and as a function for `lint`. */
interface Check<T> {
  rule: string;
  holds: (value: T) => boolean;
  message: string;
}

function checked<T>(schema: z.ZodType<T>, checks: readonly Check<T>[]): z.ZodType<T> {
  return checks
    .reduce((result, { holds, message }) => result.refine(holds, message), schema)
    .meta({ 'x-kubernetes-validations': checks.map(({ rule, message }) => ({ rule, message })) });
}

function matching(pattern: string, message: string): Check<string> {
  return { rule: `self.matches(r'${pattern}')`, holds: (text) => new RegExp(pattern).test(text), message };
}

export const unitName = checked(z.string().max(255), [
  matching(String.raw`\.(${UNIT_TYPES})$`, "a unit's name ends in its type, such as .service or .timer"),
  matching(
    String.raw`^[\w:.\\-]+(@[\w:.\\@-]*)?\..+`,
    'a unit is named NAME.TYPE or NAME@INSTANCE.TYPE, in letters, digits and ":._\\-"',
  ),
]);

function goesWith(field: 'reload' | 'restart', type: PolicyAction['type']): Check<PolicyAction> {
  return {
    rule: `has(self.${field}) == (self.type == '${type}')`,
    holds: (action) => (action[field] !== undefined) === (action.type === type),
    message: `${field} is required when type is ${type}, and forbidden otherwise`,
  };
}

function standsAlone(type: PolicyAction['type']): Check<PolicyAction[]> {
  return {
    rule: `size(self) == 1 || !self.exists(action, action.type == '${type}')`,
    holds: (actions) => actions.length === 1 || actions.every((action) => action.type !== type),
    message: `${type} must be the only action in its list`,
  };
}

function keyedList<K extends string, T extends Record<K, string>>(
  key: K,
  entry: z.ZodType<T>,
  most: number,
): z.ZodType<T[]> {
  return z
    .array(entry)
    .max(most)
    .superRefine((entries, context) => {
      for (const [index, each] of entries.entries()) {
        if (entries.findIndex((other) => other[key] === each[key]) === index) continue;
        context.addIssue({ code: 'custom', path: [index, key], message: `an earlier rule has this ${key}` });
      }
    })
    .meta(keyedBy(key));
}

function policyOf(types: readonly PolicyAction['type'][], most: number): z.ZodType<NodeDisruptionPolicy> {
  const service = z.strictObject({ serviceName: unitName }).optional();
  const action = checked<PolicyAction>(
    z.strictObject({ type: z.enum(types), reload: service, restart: service }),
    [goesWith('reload', 'Reload'), goesWith('restart', 'Restart')],
  );
  const actions = checked(z.array(action).max(10), [standsAlone('Reboot'), standsAlone('None')]);
  return z
    .strictObject({
      files: keyedList('path', z.strictObject({ path: z.string(), actions }), most).describe(
        'Rules for files, directories and links at or beneath a path. The longest path wins.',
      ),
      units: keyedList('name', z.strictObject({ name: unitName, actions }), most).describe(
        'Rules for units, by exact name.',
      ),
      sshkey: z.strictObject({ actions }).describe('The rule for SSH keys, users and groups.'),
    })
    .partial();
}

const UNUSED = 'Accepted for compatibility with OpenShift, and not used.';
const unusedObject = openObject({}).describe(UNUSED);
const logLevel = z
  .enum(['', 'Normal', 'Debug', 'Trace', 'TraceAll'])
  .meta({ default: 'Normal', description: UNUSED });

export const machineConfigurationSpec = z
  .strictObject({
    nodeDisruptionPolicy: policyOf(USER_ACTIONS, 50).describe('What to do on a node in place of a reboot.'),
    managementState: z.enum(['Managed', 'Unmanaged', 'Force', 'Removed']).describe(UNUSED),
    logLevel,
    operatorLogLevel: logLevel,
    observedConfig: unusedObject.nullable(),
    unsupportedConfigOverrides: unusedObject.nullable(),
    forceRedeploymentReason: z.string().describe(UNUSED),
    failedRevisionLimit: z.int().describe(UNUSED),
    succeededRevisionLimit: z.int().describe(UNUSED),
    managedBootImages: unusedObject,
    bootImageSkewEnforcement: unusedObject,
    irreconcilableValidationOverrides: unusedObject,
  })
  .partial();

const status = z
  .object({
    observedGeneration,
    conditions: z.array(condition).meta(keyedBy('type')),
    nodeDisruptionPolicyStatus: z
      .object({ clusterPolicies: policyOf([...USER_ACTIONS, 'Special'], 100).optional() })
      .describe("The spec's rules, merged over the defaults."),
    managedBootImagesStatus: unusedObject,
    bootImageSkewEnforcementStatus: unusedObject,
  })
  .partial();
export type MachineConfigurationStatus = z.infer<typeof status>;

const schema = z
  .object({ spec: machineConfigurationSpec, status: status.optional().meta(STATUS_DEFAULT) })
  .describe('Which changes need less than a reboot, for the whole cluster.');
export type MachineConfiguration = KubeObject & z.infer<typeof schema>;

export const MachineConfigurations: CustomResource<MachineConfiguration> = {
  group: 'operator.openshift.io',
  version: 'v1',
  kind: 'MachineConfiguration',
  plural: 'machineconfigurations',
  schema,
  columns: [],
  rules: [
    {
      rule: `self.metadata.name == '${MACHINE_CONFIGURATION_NAME}'`,
      message: `a cluster has one MachineConfiguration; name it "${MACHINE_CONFIGURATION_NAME}"`,
    },
  ],
};
