import { type ConfigMap, NAMESPACE, type Scc, type SccBaseline, subdomain } from '@hostkeel/api';
import { isRecord, quote } from '@hostkeel/ignition';
import { readManifests } from '@hostkeel/manifests';
import { describeFinding, readScc } from './read.js';

export interface DesiredScc {
  name: string;
  /** Absent if the manifest is invalid. */
  scc?: Scc;
  /** Its errors, or if it has none, its warnings. Each says where the manifest is. */
  problems: string[];
}

export interface Desired {
  entries: DesiredScc[];
  /** What could not be read, and belongs to no named SCC. */
  faults: string[];
}

export type ConfigMapLookup = (name: string) => ConfigMap | undefined;

interface Found {
  manifests: { place: string; object: Record<string, unknown> }[];
  faults: string[];
}

export function desiredSccs({ spec }: SccBaseline, configMap: ConfigMapLookup): Desired {
  const sources = spec.configMaps?.map(({ name, key }) => readConfigMap(name, key, configMap(name))) ?? [];
  const inline =
    spec.manifests?.map((object, index) => ({ place: `spec.manifests[${index}]`, object })) ?? [];
  const faults = sources.flatMap((source) => source.faults);
  const entries = new Map<string, DesiredScc>();
  for (const { place, object } of [...inline, ...sources.flatMap(({ manifests }) => manifests)]) {
    const { scc, findings } = readScc(object);
    const problems = findings
      .filter(({ severity }) => scc ?? severity === 'error')
      .map((finding) => `${place}: ${describeFinding(finding)}`);
    const { data: name } = subdomain.safeParse(isRecord(object.metadata) && object.metadata.name);
    if (name === undefined) faults.push(...problems);
    else if (!entries.has(name)) entries.set(name, { name, scc, problems });
    else
      entries.set(name, {
        name,
        problems: [`${place}: metadata.name: the baseline has it twice; remove one`],
      });
  }
  if (entries.size + faults.length === 0)
    faults.push('it names no SCC; fill in spec.manifests or spec.configMaps');
  return { entries: [...entries.values()].sort((a, b) => (a.name < b.name ? -1 : 1)), faults };
}

function readConfigMap(name: string, only: string | undefined, configMap: ConfigMap | undefined): Found {
  const subject = `ConfigMap ${NAMESPACE}/${name}`;
  if (!configMap) return { manifests: [], faults: [`${subject} does not exist; create it`] };
  const found: Found = { manifests: [], faults: [] };
  for (const [key, text] of Object.entries(configMap.data ?? {})) {
    if (only !== undefined && key !== only) continue;
    const { manifests, problems } = readManifests(Buffer.from(text));
    for (const { severity, line, message } of problems) {
      if (severity === 'error') found.faults.push(`${subject}, ${key}:${line}: ${message}`);
    }
    for (const manifest of manifests.filter(({ object }) => !isOtherKind(object))) {
      found.manifests.push({
        place: `${subject}, ${key}:${manifest.locate([]).line}`,
        object: manifest.object,
      });
    }
  }
  if (found.manifests.length + found.faults.length === 0) {
    found.faults.push(
      `${subject} has no SCC${only === undefined ? '' : ` under the key ${quote(only)}`}; add one`,
    );
  }
  return found;
}

/** A release's files also hold roles and bindings. A misspelt kind is not one of those. */
function isOtherKind({ kind }: Record<string, unknown>): boolean {
  return typeof kind === 'string' && !/^(secu|scc)/i.test(kind);
}

/** For each SCC, the baselines that name it. Takes what each baseline desires, by the baseline's name. */
export function claimants(desired: ReadonlyMap<string, Desired>): Map<string, string[]> {
  const claims = new Map<string, string[]>();
  for (const [baseline, { entries }] of desired) {
    for (const { name } of entries) claims.set(name, [...(claims.get(name) ?? []), baseline].sort());
  }
  return claims;
}
