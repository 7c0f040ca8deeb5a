import { type Secret, Secrets, subdomain } from '@hostkeel/api';
import { dictionary, openObject } from '@hostkeel/host-model';
import { error } from '@hostkeel/ignition';
import { readManifests } from '@hostkeel/manifests';
import * as z from 'zod';
import type { Io } from '../command.js';
import { type Diagnostic, diagnosticOf, type Document } from '../diagnostics.js';
import { MALFORMED } from '../input/documents.js';
import { loadOf, readFiles } from '../input/files.js';

const texts = dictionary(z.string()).nullish();
const schema = z.object({
  metadata: openObject({ name: subdomain, namespace: z.string().nullish(), uid: z.string().nullish() }),
  type: z.string().nullish(),
  data: texts,
  stringData: texts,
});

export interface SecretInputs {
  secrets: { secret: Secret; document: Document }[];
  diagnostics: Diagnostic[];
}

/** The Secrets that -f names, as an API server would store them. No diagnostic quotes the input. */
export async function readSecrets(paths: readonly string[], io: Io): Promise<SecretInputs> {
  const { secrets, diagnostics }: SecretInputs = { secrets: [], diagnostics: [] };
  for await (const { name: file, bytes } of readFiles(paths, io)) {
    const { manifests, problems } = readManifests(bytes, loadOf(io));
    for (const { line, column, severity } of problems) {
      // The reader's own message may quote a password, as when one begins with "*".
      diagnostics.push({ file, line, column, severity, field: '', message: MALFORMED });
    }
    for (const manifest of manifests.filter(({ object }) => object.kind === Secrets.kind)) {
      const document = { ...manifest, file };
      const { secret, diagnostics: found } = readSecret(document);
      diagnostics.push(...found);
      if (secret) secrets.push({ secret, document });
    }
  }
  return { secrets, diagnostics };
}

export function readSecret(document: Document): { secret?: Secret; diagnostics: Diagnostic[] } {
  const { data, error: failure } = schema.safeParse(document.object);
  const diagnostics = (failure?.issues ?? []).map(({ path, message }) =>
    diagnosticOf(document, error(path.map(String), `${message}; correct it`)),
  );
  return { secret: data && stored(data), diagnostics };
}

function stored({ metadata, type, data, stringData }: z.output<typeof schema>): Secret {
  const encoded = Object.entries(stringData ?? {}).map(
    ([key, text]) => [key, Buffer.from(text).toString('base64')] as const,
  );
  return {
    metadata: { ...metadata, namespace: metadata.namespace ?? undefined, uid: metadata.uid ?? undefined },
    type: type ?? undefined,
    data: { ...data, ...Object.fromEntries(encoded) },
  };
}
