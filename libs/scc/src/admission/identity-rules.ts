import type { Labels, SccFields } from '@hostkeel/api';
import { parseRanges, type Range, UID_RANGE_ANNOTATION } from '../ranges.js';
import { type AdmissionPod, breaks, type BrokenRule, containersOf, type SeLinuxOptions } from './pod.js';

const GROUP_RANGES = 'openshift.io/sa.scc.supplemental-groups';
const MCS = 'openshift.io/sa.scc.mcs';

/** Stands in for a namespace's range where nothing hands ranges out, as on plain Kubernetes. */
const NOT_ROOT: Range[] = [{ min: 1, max: Infinity }];

function describeRanges(ranges: Range[]): string {
  if (ranges === NOT_ROOT) return 'root is not allowed';
  if (ranges.length === 0) return "the namespace's range annotation is malformed";
  return `it must be ${ranges.map(({ min, max }) => (min === max ? min : `${min} to ${max}`)).join(' or ')}`;
}

function outside(ranges: Range[], id: number | undefined): id is number {
  return id !== undefined && !ranges.some(({ min, max }) => min <= id && id <= max);
}

/** The user IDs that a strategy allows; or, as text, why admission cannot use the strategy at all. */
function userRanges(strategy: SccFields['runAsUser'], namespace: Labels): Range[] | string | undefined {
  const { type, uid, uidRangeMin: min, uidRangeMax: max } = strategy ?? {};
  if (type === 'MustRunAsNonRoot') return NOT_ROOT;
  if (type === 'MustRunAs') return typeof uid === 'number' ? [{ min: uid, max: uid }] : `${type} needs a uid`;
  if (type !== 'MustRunAsRange') return undefined;
  if (typeof min === 'number' && typeof max === 'number') return [{ min, max }];
  if (typeof (min ?? max) === 'number') return `${type} needs both bounds or neither`;
  const annotation = namespace[UID_RANGE_ANNOTATION];
  return annotation === undefined ? NOT_ROOT : parseRanges(annotation);
}

export function userRules(pod: AdmissionPod, { runAsUser }: SccFields, namespace: Labels): BrokenRule[] {
  const ranges = userRanges(runAsUser, namespace);
  if (ranges === undefined) return [];
  if (typeof ranges === 'string') return breaks('runAsUser', `the SCC admits no pod, because ${ranges}`);
  return containersOf(pod).flatMap(({ who, securityContext }) => {
    const { runAsUser: uid, runAsNonRoot } = { ...pod.spec.securityContext, ...securityContext };
    if (outside(ranges, uid))
      return breaks('runAsUser', `${who} runs as user ${uid}, but ${describeRanges(ranges)}`);
    return runAsUser?.type === 'MustRunAsNonRoot' && runAsNonRoot === false
      ? breaks('runAsUser', `${who} sets runAsNonRoot to false, but root is not allowed`)
      : [];
  });
}

type GroupField = 'fsGroup' | 'supplementalGroups';

function groupRanges(field: GroupField, scc: SccFields, namespace: Labels): Range[] {
  const own = scc[field]?.ranges ?? [];
  if (own.length > 0) return own.map(({ min, max }) => ({ min: min ?? 0, max: max ?? 0 }));
  const annotation = namespace[GROUP_RANGES] ?? namespace[UID_RANGE_ANNOTATION];
  if (annotation === undefined) return NOT_ROOT;
  const blocks = parseRanges(annotation);
  // Of a namespace's groups, only the very first may be the fsGroup.
  return field === 'fsGroup' ? blocks.slice(0, 1).map(({ min }) => ({ min, max: min })) : blocks;
}

export function groupRules({ spec }: AdmissionPod, scc: SccFields, namespace: Labels): BrokenRule[] {
  return (['fsGroup', 'supplementalGroups'] as const).flatMap((field) => {
    if (scc[field]?.type !== 'MustRunAs') return [];
    const ranges = groupRanges(field, scc, namespace);
    return [spec.securityContext?.[field]]
      .flat()
      .filter((id) => outside(ranges, id))
      .flatMap((id) => breaks(field, `the pod asks for group ${id}, but ${describeRanges(ranges)}`));
  });
}

/** The order of a level's categories has no meaning. */
function canonicalLevel(level: string): string {
  return level.replace(/(?<=:).*/, (categories) => categories.split(',').sort().join(','));
}

export function seLinuxRules(pod: AdmissionPod, scc: SccFields, namespace: Labels): BrokenRule[] {
  if (scc.seLinuxContext?.type !== 'MustRunAs') return [];
  const own = scc.seLinuxContext.seLinuxOptions;
  const required = { ...own, level: own?.level?.length ? own.level : namespace[MCS] };
  const judge = (who: string, given: SeLinuxOptions | undefined): BrokenRule[] =>
    (['user', 'role', 'type', 'level'] as const).flatMap((part) => {
      if (!given || (part === 'level' && required.level === undefined)) return [];
      const [has, needs] = [given[part] ?? '', required[part] ?? ''];
      return canonicalLevel(has) === canonicalLevel(needs)
        ? []
        : breaks('seLinuxContext', `${who} has the SELinux ${part} "${has}", but it must be "${needs}"`);
    });
  return [
    ...judge('the pod', pod.spec.securityContext?.seLinuxOptions),
    ...containersOf(pod).flatMap(({ who, securityContext }) => judge(who, securityContext?.seLinuxOptions)),
  ];
}
