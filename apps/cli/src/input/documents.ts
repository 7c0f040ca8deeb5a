import { formatPath } from '@hostkeel/ignition';
import { readManifests } from '@hostkeel/manifests';
import type { Io } from '../command.js';
import type { Diagnostic, Document } from '../diagnostics.js';
import { loadOf, readFiles } from './files.js';

export const MALFORMED =
  'this is not a well-formed Kubernetes object in YAML or JSON; check the quotes, keys and indentation';

/** Every object that the paths hold, whatever its kind, and what is wrong with the files' syntax. */
export async function readDocuments(
  paths: readonly string[],
  io: Io,
): Promise<{ documents: Document[]; diagnostics: Diagnostic[] }> {
  const documents: Document[] = [];
  const diagnostics: Diagnostic[] = [];
  for await (const { name: file, bytes } of readFiles(paths, io)) {
    const { manifests, problems } = readManifests(bytes, loadOf(io));
    // The reader's own message may quote a password, as when one begins with "*".
    const secret = problems.length > 0 && /\bkind"?\s*:\s*["']?Secret\b/.test(bytes.toString('latin1'));
    for (const { path, line, column, severity, message: said } of problems) {
      const message = secret ? MALFORMED : said;
      diagnostics.push({ file, line, column, severity, field: formatPath(path), message });
    }
    for (const manifest of manifests) documents.push({ ...manifest, file });
  }
  return { documents, diagnostics };
}
