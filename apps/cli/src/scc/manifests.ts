import {
  ConfigMaps,
  NAMESPACE,
  type Scc,
  SCC_GROUP,
  type SccBaseline,
  SccBaselines,
  sccBaselineSpec,
  Sccs,
  typeMeta,
} from '@hostkeel/api';
import {
  closest,
  error,
  type FieldPath,
  type Finding,
  formatPath,
  hasErrors,
  isRecord,
  quote,
} from '@hostkeel/ignition';
import { findingsOf, readMetadata, withoutNulls } from '@hostkeel/lint';
import { readManifests, unknownFields } from '@hostkeel/manifests';
import { readScc } from '@hostkeel/scc';
import type { Io } from '../command.js';
import { type Diagnostic, diagnosticOf, type Document } from '../diagnostics.js';
import { readDocuments } from '../input/documents.js';
import { newLoad } from '../input/files.js';
import { displayName } from '../input/files.js';

type Reference = NonNullable<SccBaseline['spec']['configMaps']>[number];

export interface SccManifests {
  /** The valid ones, by name. */
  manifests: { scc: Scc; baseline?: string }[];
  /** How many SCCs were found, valid or not. */
  count: number;
  baselines: string[];
  /** The ConfigMaps that baselines name and the input lacks, each with the error to give if that matters. */
  absent: { baseline: string; reference: Reference; diagnostic: Diagnostic }[];
  diagnostics: Diagnostic[];
}

/** An SCC as it was written, which may be inside another object. */
interface Candidate {
  object: Record<string, unknown>;
  baseline?: string;
  place: (finding: Finding) => Diagnostic;
}

const HOLDS_SCC = /kind"?\s*:\s*["']?SecurityContextConstraints/;

export function nameOf({ metadata }: Record<string, unknown>): unknown {
  return isRecord(metadata) ? metadata.name : undefined;
}

/** A misspelt or missing kind counts, so that it is reported and not skipped. */
function isMeant(kind: unknown, meant: string): boolean {
  return kind === meant || (typeof kind === 'string' && closest(kind, [meant]) !== undefined);
}

function isScc({ apiVersion, kind }: Record<string, unknown>): boolean {
  return isMeant(kind, Sccs.kind) || kind === 'SCC' || (!kind && String(apiVersion).startsWith(SCC_GROUP));
}

/** The SCCs that stand alone, in baselines, and in either the ConfigMaps that those name or all that hold any. */
export function readSccManifests(documents: readonly Document[], configMaps: 'named' | 'all'): SccManifests {
  const found: SccManifests = { manifests: [], count: 0, baselines: [], absent: [], diagnostics: [] };
  const maps = documents.filter(({ object }) => object.kind === ConfigMaps.kind);
  const unnamed = new Set(configMaps === 'all' ? maps : []);
  const candidates: Candidate[] = documents
    .filter(({ object }) => isScc(object))
    .map((document) => ({ object: document.object, place: (finding) => diagnosticOf(document, finding) }));

  for (const document of documents.filter(({ object }) => isMeant(object.kind, SccBaselines.kind))) {
    const { name: baseline, spec, findings } = readBaseline(document.object);
    found.baselines.push(baseline);
    found.diagnostics.push(...findings.map((finding) => diagnosticOf(document, finding)));
    const within =
      (...at: FieldPath): Candidate['place'] =>
      (finding) =>
        diagnosticOf(document, { ...finding, path: ['spec', ...at, ...finding.path] });
    for (const [index, object] of (spec?.manifests ?? []).entries())
      candidates.push({ object, baseline, place: within('manifests', index) });
    for (const [index, reference] of (spec?.configMaps ?? []).entries()) {
      const { name, key } = reference;
      const fault = (message: string): Diagnostic => within('configMaps', index)(error([], message));
      const map = maps.find(({ object }) => nameOf(object) === name && isInOurNamespace(object));
      if (!map) {
        const diagnostic = fault(`ConfigMap ${NAMESPACE}/${name} is not in the input; add it with -f`);
        found.absent.push({ baseline, reference, diagnostic });
        continue;
      }
      unnamed.delete(map);
      const held = unpack(map, (each) => (key ?? each) === each, found.diagnostics);
      const under = key === undefined ? '' : ` under the key ${quote(key)}`;
      if (held.length === 0) found.diagnostics.push(fault(`ConfigMap ${name} has no SCC${under}; add one`));
      candidates.push(...held.map((candidate) => ({ ...candidate, baseline })));
    }
  }
  for (const map of unnamed)
    candidates.push(...unpack(map, (_, text) => HOLDS_SCC.test(text), found.diagnostics));
  return { ...found, count: candidates.length, manifests: validAmong(candidates, found.diagnostics) };
}

function isInOurNamespace({ metadata }: Record<string, unknown>): boolean {
  return isRecord(metadata) && (metadata.namespace ?? NAMESPACE) === NAMESPACE;
}

function readBaseline(object: Record<string, unknown>): {
  name: string;
  spec?: SccBaseline['spec'];
  findings: Finding[];
} {
  const { metadata, findings } = readMetadata(object.metadata);
  for (const [key, value] of Object.entries(typeMeta(SccBaselines)))
    if (object[key] !== value)
      findings.push(error([key], `this is not an SCCBaseline's; write "${key}: ${value}"`));
  const given = withoutNulls(object.spec ?? {});
  const { data: spec, error: failure } = sccBaselineSpec.safeParse(given);
  findings.push(
    ...unknownFields(sccBaselineSpec, given, ['spec']).filter(isOutsideManifests),
    ...findingsOf(failure),
  );
  if (spec && !spec.manifests?.length && !spec.configMaps?.length)
    findings.push(error(['spec'], 'it names no SCC; fill in spec.manifests or spec.configMaps'));
  return { name: metadata?.name ?? '', spec, findings };
}

const isOutsideManifests = ({ path }: Finding): boolean => path[1] !== 'manifests';

/** A finding points at the ConfigMap's key, and its message gives the line within the key's text. */
function unpack(
  map: Document,
  wanted: (key: string, text: string) => boolean,
  diagnostics: Diagnostic[],
): Candidate[] {
  return Object.entries(isRecord(map.object.data) ? map.object.data : {}).flatMap(([key, text]) => {
    if (typeof text !== 'string' || !wanted(key, text)) return [];
    const atLine = (line: number, { severity, path, message }: Finding): Diagnostic => ({
      ...diagnosticOf(map, { severity, path: ['data', key], onKey: true, message }),
      message: `line ${line}${path.length > 0 ? `, ${formatPath(path)}` : ''}: ${message}`,
    });
    const { manifests, problems } = readManifests(Buffer.from(text), newLoad());
    diagnostics.push(...problems.map((problem) => atLine(problem.line, problem)));
    return manifests
      .filter(({ object }) => isScc(object))
      .map((manifest) => ({
        object: manifest.object,
        place: (finding: Finding) => atLine(manifest.locate(finding.path).line, finding),
      }));
  });
}

function validAmong(candidates: readonly Candidate[], diagnostics: Diagnostic[]): SccManifests['manifests'] {
  const valid = candidates.flatMap((candidate) => {
    const { object, baseline, place } = candidate;
    const { scc, findings } = readScc(object);
    diagnostics.push(...findings.map(place));
    if (!scc) return [];
    const { name } = scc.metadata;
    const twin = candidates.find((other) => other !== candidate && nameOf(other.object) === name);
    if (!twin) return { scc, baseline };
    const twice = error(['metadata', 'name'], `two manifests describe the SCC ${quote(name)}; remove one`);
    const { file, line, column } = twin.place(twice);
    diagnostics.push({ ...place(twice), related: { file, line, column } });
    return [];
  });
  return valid.sort((a, b) => (a.scc.metadata.name < b.scc.metadata.name ? -1 : 1));
}

/** What -f names. It throws if that holds nothing to work on, and no diagnostic says why. */
export async function readSccFiles(paths: readonly string[], io: Io): Promise<SccManifests> {
  const { documents, diagnostics } = await readDocuments(paths, io);
  const found = readSccManifests(documents, 'all');
  if (found.count + found.baselines.length + found.diagnostics.length === 0 && !hasErrors(diagnostics)) {
    throw new Error(
      `no SCC in ${paths.map(displayName).join(', ')}; give a file with "kind: ${Sccs.kind}", ` +
        'an SCCBaseline, or a ConfigMap of SCCs',
    );
  }
  return { ...found, diagnostics: [...diagnostics, ...found.diagnostics] };
}
