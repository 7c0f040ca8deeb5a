import * as z from 'zod';
import { actionRule } from './actions.js';
import { proxyRequirement, trustRequirement } from './cluster-settings.js';
import { absentPath, fileEdit, keyRule } from './files.js';
import { kubeletRequirement } from './kubelet.js';
import { check, kernelModule, sysctl } from './live.js';
import { wantedPackage } from './packages.js';
import { upgrade } from './upgrades.js';
import { runtimeRequirement } from './runtime.js';

/** In a variant, it turns away the nodes on which a setting cannot work. */
const refusal = z.strictObject({ type: z.literal('Refuse'), subject: z.string(), message: z.string() });

/** What a node checks while it prepares, so before any drain. */
const requirement = z.discriminatedUnion('type', [
  refusal,
  kubeletRequirement,
  runtimeRequirement,
  proxyRequirement,
  trustRequirement,
]);
export type Requirement = z.infer<typeof requirement>;

/** What a config can ask of a host, and Ignition has no words for. */
export const extrasSchema = z
  .strictObject({
    absent: z.array(absentPath),
    edits: z.array(fileEdit),
    keys: z.array(keyRule),
    sysctls: z.array(sysctl),
    modules: z.array(kernelModule),
    packages: z.array(wantedPackage),
    upgrades: z.array(upgrade),
    checks: z.array(check),
    actions: z.array(actionRule),
    requires: z.array(requirement),
  })
  .partial();
export type Extras = z.infer<typeof extrasSchema>;
