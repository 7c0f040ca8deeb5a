import { type Scc, sccFields, Sccs } from '@hostkeel/api';
import { dictionary } from '@hostkeel/host-model';
import { error, type FieldPath, quote, warning } from '@hostkeel/ignition';
import { withoutNulls } from '@hostkeel/lint';
import * as z from 'zod';
import type { Io } from '../command.js';
import { diagnosticOf, report } from '../diagnostics.js';
import { readDocuments } from '../input/documents.js';

const texts = dictionary(z.string()).optional();
const shape = sccFields.extend({
  metadata: z.object({
    name: z.string(),
    labels: texts,
    annotations: texts,
    ownerReferences: z.array(z.object({ uid: z.string() })).optional(),
  }),
});

/**
 * The SCCs of an export, whole and by name. Only their types are checked, since a cluster without OpenShift's
 * validation may hold anything. Any error throws: an SCC that could not be read would pass for a missing one.
 */
export async function readLive(paths: readonly string[], io: Io): Promise<Map<string, Scc>> {
  const { documents, diagnostics } = await readDocuments(paths, io);
  const live = new Map<string, Scc>();
  const sccs = documents.filter(({ object }) => object.kind === Sccs.kind);
  for (const document of sccs) {
    const { data, error: failure } = shape.safeParse(withoutNulls(document.object));
    const findings = (failure?.issues ?? []).map(({ path, message }) =>
      error(path as FieldPath, `${message}; correct it`),
    );
    const name = data?.metadata.name;
    if (name !== undefined && live.has(name))
      findings.push(error(['metadata', 'name'], `two live SCCs are named ${quote(name)}; remove one`));
    if (name !== undefined) live.set(name, document.object as unknown as Scc);
    diagnostics.push(...findings.map((finding) => diagnosticOf(document, finding)));
  }
  if (sccs.length === 0 && documents[0]) {
    const message =
      '--live holds no SCC, so all count as missing; give the output of "kubectl get scc -o yaml"';
    diagnostics.push(diagnosticOf(documents[0], warning(['kind'], message)));
  }
  report(diagnostics, io);
  if (documents.length === 0) io.err('warning: --live holds no SCC, so all count as missing\n');
  return live;
}
