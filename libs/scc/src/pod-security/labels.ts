import { BUILDS_NAMESPACE, type KubeObject, type Labels, NAMESPACE, type Scc } from '@hostkeel/api';
import { UID_RANGE_ANNOTATION } from '../ranges.js';
import { mostPermissive, NoLevel, type PodSecurityLevel, sccLevel } from './level.js';

export const LABEL_MANAGER = 'hostkeel-scc-reconciler';
export const LABEL_SYNC = 'security.openshift.io/scc.podSecurityLabelSync';
const LEVEL_ANNOTATION = 'security.openshift.io/MinimallySufficientPodSecurityStandard';

const MODES = ['enforce', 'warn', 'audit'].map((mode) => `pod-security.kubernetes.io/${mode}`);
const NEVER_SYNCED = [
  ...['default', 'kube-system', 'kube-public', 'kube-node-lease', 'openshift'],
  ...[NAMESPACE, BUILDS_NAMESPACE],
];

type Section = 'labels' | 'annotations';

interface ManagedFields {
  manager?: string;
  operation?: string;
  fieldsV1?: { 'f:metadata'?: Partial<Record<`f:${Section}`, Record<string, unknown>>> };
}

export interface SyncedNamespace extends KubeObject {
  /** The keys that are set and are not this manager's alone. */
  foreign: Record<Section, string[]>;
}

export type LabelPlan =
  | { action: 'none' }
  | { action: 'warn'; problem: string }
  | { action: 'apply'; level: PodSecurityLevel; scc: string; labels: Labels; annotations: Labels };

/** Reduces a namespace, with its managedFields, to what `planLabels` reads. */
export function syncedNamespace({
  metadata,
}: KubeObject & { metadata: { managedFields?: ManagedFields[] } }): SyncedNamespace {
  const { name, uid, resourceVersion, deletionTimestamp, labels, managedFields = [] } = metadata;
  const foreign = (section: Section): string[] =>
    Object.keys(metadata[section] ?? {}).filter((key) => {
      const owners = managedFields.filter(
        ({ fieldsV1 }) => fieldsV1?.['f:metadata']?.[`f:${section}`]?.[`f:${key}`],
      );
      // One that nobody owns is older than the record of owners, and somebody's all the same.
      return owners.length !== 1 || owners[0]?.manager !== LABEL_MANAGER || owners[0].operation !== 'Apply';
    });
  const annotations = Object.fromEntries(
    Object.entries(metadata.annotations ?? {}).filter(
      ([key]) => key === UID_RANGE_ANNOTATION || key === LEVEL_ANNOTATION,
    ),
  );
  return {
    metadata: { name, uid, resourceVersion, deletionTimestamp, labels, annotations },
    foreign: { labels: foreign('labels'), annotations: foreign('annotations') },
  };
}

/** The most permissive level of these SCCs, and the first by name that has it. Throws NoLevel. */
export function namespaceLevel(
  usable: readonly Scc[],
  uidRange?: string,
): { level: PodSecurityLevel; scc: string } {
  const rated = usable
    .toSorted((a, b) => a.metadata.name.localeCompare(b.metadata.name))
    .map((scc) => {
      try {
        return { level: sccLevel(scc, uidRange), scc: scc.metadata.name };
      } catch (error) {
        throw error instanceof NoLevel ? new NoLevel(`in SCC ${scc.metadata.name}, ${error.message}`) : error;
      }
    });
  const highest = mostPermissive(rated.map(({ level }) => level));
  const found = rated.find(({ level }) => level === highest);
  if (found) return found;
  throw new NoLevel('none of its service accounts may use an SCC; grant one, or opt the namespace out');
}

/** What to do about a namespace, given the SCCs that each of its service accounts may use. */
export function planLabels(
  { metadata, foreign }: SyncedNamespace,
  usableByAccount: readonly (readonly Scc[])[],
): LabelPlan {
  if (metadata.labels?.[LABEL_SYNC] !== 'true' || metadata.deletionTimestamp) return { action: 'none' };
  if (NEVER_SYNCED.includes(metadata.name))
    return {
      action: 'warn',
      problem: `the cluster depends on it, so it is never synced; remove ${LABEL_SYNC}`,
    };

  const free = (section: Section, entries: [string, string][]): Labels =>
    Object.fromEntries(entries.filter(([key]) => !foreign[section].includes(key)));
  const differs = (section: Section, wanted: Labels): boolean =>
    Object.entries(wanted).some(([key, value]) => metadata[section]?.[key] !== value);

  const allForeign = MODES.flatMap((mode) => [mode, `${mode}-version`]).every((key) =>
    foreign.labels.includes(key),
  );
  // A new namespace gets its first account a moment later.
  if (allForeign || !usableByAccount.length) return { action: 'none' };

  try {
    const usable = [...new Set(usableByAccount.flat())];
    const { level, scc } = namespaceLevel(usable, metadata.annotations?.[UID_RANGE_ANNOTATION]);
    const labels = free(
      'labels',
      MODES.flatMap((mode): [string, string][] => [
        [mode, level],
        [`${mode}-version`, 'latest'],
      ]),
    );
    const annotations = free('annotations', [[LEVEL_ANNOTATION, level]]);
    return differs('labels', labels) || differs('annotations', annotations)
      ? { action: 'apply', level, scc, labels, annotations }
      : { action: 'none' };
  } catch (error) {
    if (error instanceof NoLevel) return { action: 'warn', problem: error.message };
    throw error;
  }
}
