import { type Resource, typeMeta } from '@hostkeel/api';
import { error, quote } from '@hostkeel/ignition';
import { diagnosticOf, type Document, locationOf } from '../diagnostics.js';
import type { Inputs } from './inputs.js';

export function isOfType({ apiVersion, kind }: Record<string, unknown>, resource: Resource): boolean {
  return kind === resource.kind && apiVersion === typeMeta(resource).apiVersion;
}

/** False, with an error among the diagnostics, if another object of the kind has the name. */
export function claimName(
  { documents, diagnostics }: Inputs,
  document: Document,
  kind: string,
  name: string,
): boolean {
  const first = documents.get(`${kind}/${name}`);
  if (!first) {
    documents.set(`${kind}/${name}`, document);
    return true;
  }
  const path = ['metadata', 'name'];
  const message = `there are two ${kind.replace(/y$/, 'ie')}s named ${quote(name)}, and a cluster keeps only one; rename or remove one`;
  diagnostics.push({ ...diagnosticOf(document, error(path, message)), related: locationOf(first, path) });
  return false;
}
