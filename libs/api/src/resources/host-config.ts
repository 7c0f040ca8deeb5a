import { dictionary, openObject } from '@hostkeel/host-model';
import * as z from 'zod';
import type { KubeObject } from '../meta.js';
import { HOSTKEEL_GROUP } from '../names.js';
import type { CustomResource } from '../resource.js';
import { labelSelector } from '../selector.js';
import { GENERATED_COLUMNS, generatedStatus } from './generator-status.js';
import { USER_ACTIONS } from './machine-configuration.js';

// Every object is loose, so that the API server keeps a misspelt field for the generator to refuse. Pruned, a
// "nodeSelektor" would send the config to every node. Rules beyond types are the generator's too: its
// messages name the mend and, unlike the API server's, show no value.

const text = (description: string): z.ZodOptional<z.ZodString> => z.string().describe(description).optional();
const flag = (description: string): z.ZodOptional<z.ZodBoolean> =>
  z.boolean().describe(description).optional();
const list = <T extends z.ZodType>(entry: T, description: string): z.ZodOptional<z.ZodArray<T>> =>
  z.array(entry).describe(description).optional();
const textOrInteger = z.union([z.int(), z.string()]).meta({ 'x-kubernetes-int-or-string': true });

const service = openObject({ serviceName: z.string() }).optional();
const action = openObject({ type: z.enum(USER_ACTIONS), restart: service, reload: service });

const disruption = {
  restart: text('The unit to restart after a change, or a role such as sshd or chrony.'),
  reload: text('The unit to reload after a change, or a role.'),
  actions: list(action, 'What to do after a change, as in a MachineConfiguration.'),
};
export type HostDisruption = z.infer<z.ZodObject<typeof disruption>>;

const keyReference = openObject({ name: z.string(), key: z.string() }).optional();

const file = openObject({
  path: z.string(),
  contents: text('The whole file, as text.'),
  template: text("The whole file, as text that may use the node's name, labels and addresses."),
  from: openObject({ secret: keyReference, configMap: keyReference })
    .describe("The whole file, from a Secret or a ConfigMap in the operator's namespace.")
    .optional(),
  url: text('The whole file, from an https URL. It needs a hash.'),
  hash: text('sha256- or sha512-, then the sum of the file at url.'),
  line: text("One line of a file that is otherwise the host's."),
  replaces: text('The line takes the place of the last one that starts with this.'),
  block: text("Lines between two markers, in a file that is otherwise the host's."),
  comment: text('What starts a comment in the file, for the markers of a block. "#" by default.'),
  name: text('Tells the lines and blocks of one file apart.'),
  absent: flag('Nothing may be at the path.'),
  link: text('A symbolic link to this target.'),
  directory: flag('A directory.'),
  mode: textOrInteger.describe('In octal and in quotes, as in "0644".').optional(),
  user: textOrInteger.describe('The owner, by name or id.').optional(),
  group: textOrInteger.describe('The group, by name or id.').optional(),
  ...disruption,
});
export type HostFile = z.infer<typeof file>;

const unit = openObject({
  name: z.string(),
  contents: text("The unit file. Without it the host's own is used."),
  dropins: list(openObject({ name: z.string(), contents: z.string() }), 'Drop-ins, named NAME.conf.'),
  enabled: flag('Whether it starts at boot.'),
  mask: flag('Whether it is masked.'),
  ...disruption,
});
export type HostUnit = z.infer<typeof unit>;

const user = openObject({
  name: z.string(),
  sshKeys: list(z.string(), 'Public keys that may log in.'),
  absentKeys: list(z.string(), 'Public keys that may not, whoever put them there.'),
  exclusiveKeys: flag('Only the keys that configs name stay.'),
  uid: z.int().optional(),
  primaryGroup: z.string().optional(),
  groups: list(z.string(), 'Supplementary groups.'),
  shell: z.string().optional(),
  homeDir: z.string().optional(),
  noCreateHome: z.boolean().optional(),
  gecos: text('The full name.'),
  system: flag('A system account.'),
  passwordHash: text('As in /etc/shadow.'),
  absent: flag('The account may not exist. Its home directory stays.'),
  ...disruption,
});
export type HostUser = z.infer<typeof user>;

const group = openObject({
  name: z.string(),
  gid: z.int().optional(),
  system: flag('A system group.'),
  absent: flag('The group may not exist.'),
  ...disruption,
});
export type HostGroup = z.infer<typeof group>;

const kernelModule = openObject({
  name: z.string(),
  state: z.enum(['Loaded', 'Blocked']).describe('Loaded by default.').optional(),
  parameters: dictionary(textOrInteger).optional(),
  initramfs: flag('Rebuild the initramfs when this entry comes, changes or goes.'),
  ...disruption,
});

const hostPackage = openObject({
  name: z.string(),
  version: text('The exact version, as the package manager lists it. Without it, any will do.'),
  hold: z.boolean().optional().describe("Whether the host's own upgrades must leave it alone."),
  absent: z.boolean().optional().describe('Removes the package, and leaves its configuration.'),
  ...disruption,
});

const check = openObject({
  name: z.string(),
  command: z.array(z.string()).describe('A program and its arguments. No shell reads them.'),
  timeoutSeconds: z.int().describe('30 by default.').optional(),
});

const { matchLabels, matchExpressions } = labelSelector.shape;

export const hostConfigSpec = openObject({
  pools: list(z.string(), 'The roles whose pools get it. [worker] by default, which custom pools take too.'),
  nodeSelector: openObject({
    matchLabels,
    matchExpressions: z.array(openObject(matchExpressions.unwrap().element.shape)).optional(),
  })
    .describe('Only the nodes of those pools that match get it.')
    .optional(),
  files: list(file, 'Files, parts of files, directories and links.'),
  units: list(unit, 'systemd units.'),
  users: list(user, 'Accounts and their SSH keys.'),
  groups: list(group, 'Groups.'),
  sysctls: dictionary(textOrInteger).describe('Set at once, and at each boot.').optional(),
  modules: list(kernelModule, 'Kernel modules, loaded or blocked at once and at each boot.'),
  kernelArguments: list(z.string(), 'A change to these always reboots.'),
  packages: list(hostPackage, 'Packages to install, hold or remove.'),
  upgrade: openObject({
    id: textOrInteger.describe('Any text, such as a date. Each node is upgraded once for each id.'),
    scope: z.enum(['security', 'all']).describe('Only what the security archives have, or every package.'),
  })
    .describe('Upgrades packages after a drain, and reboots where the host asks. It cannot be undone.')
    .optional(),
  checks: list(check, 'Programs that must succeed, or a change to the node is rolled back.'),
  restart: text('The restart of every entry that names no action of its own.'),
  reload: text('The reload of every entry that names no action of its own.'),
  actions: list(action, 'The actions of every entry that names none of its own.'),
});
export type HostConfigSpec = z.infer<typeof hostConfigSpec>;

const hostConfigSchema = z
  .object({ spec: hostConfigSpec, status: generatedStatus })
  .describe('Files, units, users and kernel settings for nodes, in plain text.');
export type HostConfig = KubeObject & z.infer<typeof hostConfigSchema>;

export const HostConfigs: CustomResource<HostConfig> = {
  group: HOSTKEEL_GROUP,
  version: 'v1alpha1',
  kind: 'HostConfig',
  plural: 'hostconfigs',
  schema: hostConfigSchema,
  columns: GENERATED_COLUMNS,
};
