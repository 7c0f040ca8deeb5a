import type { SccFields } from '@hostkeel/api';
import { parseRange, UID_RANGE_ANNOTATION } from '../ranges.js';
import { allowedVolumes, DRIVER_VOLUMES, HOST_PATH, SAFE_VOLUMES } from '../volumes.js';

/** From the strictest to the most permissive. */
const LEVELS = ['restricted', 'baseline', 'privileged'] as const;

export type PodSecurityLevel = (typeof LEVELS)[number];

const BASELINE_CAPABILITIES = [
  ...['AUDIT_WRITE', 'CHOWN', 'DAC_OVERRIDE', 'FOWNER', 'FSETID', 'KILL', 'MKNOD', 'SETFCAP', 'SETGID'],
  ...['SETPCAP', 'SETUID', 'SYS_CHROOT'],
];
const BASELINE_SYSCTLS = [
  ...['kernel.shm_rmid_forced', 'net.ipv4.ip_local_port_range', 'net.ipv4.tcp_syncookies'],
  ...['net.ipv4.ping_group_range', 'net.ipv4.ip_unprivileged_port_start'],
];
const BASELINE_SELINUX_TYPES = ['container_t', 'container_init_t', 'container_kvm_t'];
const CONFINED_SECCOMP = /^(runtime\/default$|docker\/default$|localhost\/)/;

/** The SCC implies no level. The message names the field and the mend. */
export class NoLevel extends Error {}

export function mostPermissive(levels: readonly PodSecurityLevel[]): PodSecurityLevel {
  return LEVELS.findLast((level) => levels.includes(level)) ?? 'restricted';
}

/** The strictest Pod Security level with room for what the SCC grants, in a namespace with that uid range. */
export function sccLevel(scc: SccFields, uidRange?: string): PodSecurityLevel {
  return mostPermissive([
    hostLevel(scc),
    ...[...allowedVolumes(scc)].map(volumeLevel),
    scc.allowPrivilegeEscalation === false ? 'restricted' : 'baseline',
    // What is added by default is granted too, although upstream overlooks it.
    ...[...(scc.allowedCapabilities ?? []), ...(scc.defaultAddCapabilities ?? [])].map(capabilityLevel),
    scc.requiredDropCapabilities?.includes('ALL') ? 'restricted' : 'baseline',
    scc.allowedUnsafeSysctls?.some((name) => !BASELINE_SYSCTLS.includes(name)) ? 'privileged' : 'restricted',
    seLinuxLevel(scc),
    seccompLevel(scc),
    allowsRoot(scc, uidRange) ? 'baseline' : 'restricted',
  ]);
}

function hostLevel(scc: SccFields): PodSecurityLevel {
  const flags = [
    ...[scc.allowPrivilegedContainer, scc.allowHostDirVolumePlugin, scc.allowHostNetwork],
    ...[scc.allowHostPorts, scc.allowHostPID, scc.allowHostIPC],
  ];
  return flags.includes(true) ? 'privileged' : 'restricted';
}

function volumeLevel(type: string): PodSecurityLevel {
  if (type === HOST_PATH || type === '*') return 'privileged';
  if (DRIVER_VOLUMES.includes(type)) return 'baseline';
  if (SAFE_VOLUMES.includes(type)) return 'restricted';
  throw new NoLevel(`volumes has the unknown type ${JSON.stringify(type)}; correct or remove it`);
}

function capabilityLevel(name: string): PodSecurityLevel {
  if (name === 'NET_BIND_SERVICE') return 'restricted';
  return BASELINE_CAPABILITIES.includes(name) ? 'baseline' : 'privileged';
}

function seLinuxLevel({ seLinuxContext }: SccFields): PodSecurityLevel {
  const { user, role, type } = seLinuxContext?.seLinuxOptions ?? {};
  const confined = !user && !role && (!type || BASELINE_SELINUX_TYPES.includes(type));
  return seLinuxContext?.type === 'MustRunAs' && confined ? 'restricted' : 'privileged';
}

function seccompLevel({ seccompProfiles }: SccFields): PodSecurityLevel {
  if (!seccompProfiles?.length) return 'baseline';
  return seccompProfiles.every((profile) => CONFINED_SECCOMP.test(profile)) ? 'restricted' : 'privileged';
}

function allowsRoot({ runAsUser }: SccFields, uidRange: string | undefined): boolean {
  const { type, uid, uidRangeMin, uidRangeMax } = runAsUser ?? {};
  switch (type ?? '') {
    case 'RunAsAny':
      return true;
    case 'MustRunAsNonRoot':
      return false;
    case 'MustRunAs':
      return !uid;
    case 'MustRunAsRange':
      if (typeof uidRangeMin === 'number' && typeof uidRangeMax === 'number') return uidRangeMin === 0;
      // Only OpenShift hands out ranges, and none of its own holds root.
      return uidRange !== undefined && firstUid(uidRange) === 0;
    default:
      throw new NoLevel(
        `runAsUser.type is ${JSON.stringify(type ?? '')}; set it to MustRunAs, MustRunAsRange, MustRunAsNonRoot or RunAsAny`,
      );
  }
}

function firstUid(range: string): number {
  const block = parseRange(range);
  if (block && block.min <= block.max) return block.min;
  throw new NoLevel(
    `runAsUser needs the namespace's annotation ${UID_RANGE_ANNOTATION}, which is ${JSON.stringify(range)}; write it as FIRST/SIZE or FIRST-LAST, or remove it`,
  );
}
