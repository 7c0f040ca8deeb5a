import * as z from 'zod';
import type { KubeObject } from '../meta.js';
import type { CustomResource } from '../resource.js';

export const SCC_GROUP = 'security.openshift.io';

const flag = (description: string): z.ZodOptional<z.ZodNullable<z.ZodBoolean>> =>
  z.boolean().nullish().describe(description);
const words = (description: string): z.ZodOptional<z.ZodNullable<z.ZodArray<z.ZodString>>> =>
  z.array(z.string()).nullish().describe(description);
const id = z.int().meta({ format: 'int64' }).nullish();
const word = z.string().nullish();
const groupStrategy = z.object({ type: word, ranges: z.array(z.object({ min: id, max: id })).nullish() });

/** It demands less than OpenShift does. `libs/scc` knows that server's defaults and rules. */
export const sccFields = z.object({
  priority: z.int32().nullish().describe('Higher is tried first. Null ranks as 0.'),
  allowPrivilegedContainer: flag('Allows privileged containers.'),
  defaultAddCapabilities: words('Added to each container that does not drop them.'),
  requiredDropCapabilities: words('Dropped from every container.'),
  allowedCapabilities: words('What a container may add. "*" is any.'),
  allowHostDirVolumePlugin: flag('Allows hostPath volumes, whatever "volumes" says.'),
  volumes: words('The allowed types of volume. "*" or no list is all, and "none" is none.'),
  allowedFlexVolumes: z
    .array(z.object({ driver: z.string() }))
    .nullish()
    .describe('The allowed drivers. Empty is any.'),
  allowHostNetwork: flag("Allows the host's network."),
  allowHostPorts: flag('Allows host ports.'),
  allowHostPID: flag("Allows the host's PID namespace."),
  allowHostIPC: flag("Allows the host's IPC namespace."),
  userNamespaceLevel: z
    .enum(['AllowHostLevel', 'RequirePodLevel'])
    .optional()
    .meta({ default: 'AllowHostLevel', description: 'RequirePodLevel demands "hostUsers: false".' }),
  defaultAllowPrivilegeEscalation: flag('Given to containers that do not say.'),
  allowPrivilegeEscalation: flag('Whether a container may ask for it. True if absent.'),
  seLinuxContext: z
    .object({
      type: word,
      seLinuxOptions: z.object({ user: word, role: word, type: word, level: word }).nullish(),
    })
    .nullish()
    .describe('Its type is MustRunAs or RunAsAny.'),
  runAsUser: z
    .object({ type: word, uid: id, uidRangeMin: id, uidRangeMax: id })
    .nullish()
    .describe('Its type is MustRunAs, MustRunAsRange, MustRunAsNonRoot or RunAsAny.'),
  supplementalGroups: groupStrategy.nullish().describe('Its type is MustRunAs, or by default RunAsAny.'),
  fsGroup: groupStrategy.nullish().describe('Its type is MustRunAs, or by default RunAsAny.'),
  readOnlyRootFilesystem: flag('Forces a read-only root file system.'),
  users: words('Who may use it, besides those whom RBAC lets "use" it.'),
  groups: words('The groups that may use it.'),
  seccompProfiles: words('What a pod may set. "*" is any, and the first other entry is the default.'),
  allowedUnsafeSysctls: words('Names, or prefixes that end in "*".'),
  forbiddenSysctls: words('Names, or prefixes that end in "*".'),
});

export type SccFields = z.infer<typeof sccFields>;
export type Scc = KubeObject & SccFields;

const COLUMNS = {
  Priv: '.allowPrivilegedContainer',
  Caps: '.allowedCapabilities',
  SELinux: '.seLinuxContext.type',
  RunAsUser: '.runAsUser.type',
  FSGroup: '.fsGroup.type',
  SupGroup: '.supplementalGroups.type',
  Priority: '.priority',
  ReadOnlyRootFS: '.readOnlyRootFilesystem',
  Volumes: '.volumes',
};

export const Sccs: CustomResource<Scc> = {
  group: SCC_GROUP,
  version: 'v1',
  kind: 'SecurityContextConstraints',
  plural: 'securitycontextconstraints',
  shortNames: ['scc'],
  schema: sccFields.describe('What the pods of some accounts may do. Only OpenShift enforces it.'),
  columns: Object.entries(COLUMNS).map(([name, jsonPath]) => ({ name, jsonPath })),
};
