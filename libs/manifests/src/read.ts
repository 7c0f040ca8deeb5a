import { parseDocument, type Parsed } from './events.js';
import { type FieldPath, MAX_INPUT_BYTES, type Position, type Problem, Unreadable } from './problem.js';
import { splitDocuments } from './split.js';
import { decodeText, positionsIn } from './text.js';
import { type Member, type Tree, TreeBuilder } from './tree.js';
import { addToLoad, type Load } from './weight.js';

/** One object of a file, whatever its kind. Nothing in it has been validated. */
export interface Manifest {
  object: Record<string, unknown>;
  /** Where a field's value, or its key, was written. A field that is absent gives the nearest one above it. */
  locate(path: FieldPath, part?: 'key' | 'value'): Position;
}

export interface Manifests {
  manifests: Manifest[];
  problems: Problem[];
}

/**
 * Reads YAML or JSON as kubectl does. Lists are unwrapped, and empty documents are skipped.
 * Text that may be larger than a ConfigMap needs a `load`.
 */
export function readManifests(bytes: Uint8Array, load?: Load): Manifests {
  if (bytes.length > MAX_INPUT_BYTES)
    return refused('the file exceeds the input size limit of 64 MiB; split it');
  const { text = '', problems } = decodeText(bytes);
  const tooMany = load && addToLoad(text, load);
  if (tooMany) return refused(tooMany);
  const result: Manifests = { manifests: [], problems };
  const positionAt = positionsIn(text);
  const expansion = { values: 0, characters: 0 };
  for (const chunk of splitDocuments(text)) {
    try {
      const parsed = parseDocument(chunk.text, () => positionAt(chunk.offset));
      for (const tree of new TreeBuilder(parsed, expansion, problems).documents())
        collect(tree, parsed, result);
    } catch (cause) {
      if (!(cause instanceof Unreadable)) throw cause;
      problems.push({ ...cause.position, severity: 'error', path: [], message: cause.message });
    }
  }
  return result;
}

function refused(message: string): Manifests {
  return { manifests: [], problems: [{ line: 1, column: 1, severity: 'error', path: [], message }] };
}

function collect(tree: Tree, parsed: Parsed, result: Manifests, inherited: object = {}): void {
  if (tree.value === null) return;
  const locate: Manifest['locate'] = (path, part = 'value') => parsed.positionAt(offsetOf(tree, path, part));
  const message = whyNotAnObject(tree);
  if (message) {
    result.problems.push({ ...locate([]), severity: 'error', path: [], message });
    return;
  }
  const object: Record<string, unknown> = { ...inherited, ...(tree.value as object) };
  const { apiVersion, kind, items } = object;
  if (typeof kind !== 'string' || !kind.endsWith('List') || items === undefined) {
    result.manifests.push({ object, locate });
  } else if (items === null || Array.isArray(items)) {
    // The API server leaves the type out of the items of, say, a MachineConfigList.
    const type = kind === 'List' ? {} : { apiVersion, kind: kind.slice(0, -'List'.length) };
    for (const item of tree.members?.get('items')?.tree.members?.values() ?? [])
      collect(item.tree, parsed, result, type);
  } else {
    const path = ['items'];
    result.problems.push({
      ...locate(path),
      severity: 'error',
      path,
      message: 'must be a list; start each object with "- "',
    });
  }
}

function whyNotAnObject({ members, value }: Tree): string | undefined {
  if (!members) return 'this is not a Kubernetes object; give it apiVersion, kind and metadata';
  if (!Array.isArray(value)) return undefined;
  return 'this is a bare list; put "---" between objects, or make them the items of a "kind: List"';
}

function offsetOf(root: Tree, path: FieldPath, part: 'key' | 'value'): number {
  let [tree, offset] = [root, Math.max(0, root.offset)];
  for (const step of path) {
    const member = memberOf(tree, step);
    if (!member) return offset;
    tree = member.tree;
    if (member.keyOffset >= 0) offset = member.keyOffset;
  }
  return part === 'value' && !tree.members && tree.offset >= 0 ? tree.offset : offset;
}

/** Ignition reads keys in any case, and names them in its own. */
function memberOf({ members }: Tree, step: string | number): Member | undefined {
  const exact = members?.get(step);
  if (exact || typeof step === 'number') return exact;
  return [...(members ?? [])].find(([key]) => String(key).toLowerCase() === step.toLowerCase())?.[1];
}
