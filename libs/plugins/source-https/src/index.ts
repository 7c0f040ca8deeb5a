import { readFile } from 'node:fs/promises';
import { rootCertificates } from 'node:tls';
import { MAX_FILE_BYTES } from '@hostkeel/ignition';
import { definePlugin, PLUGIN_API_VERSION } from '@hostkeel/plugin-api';
import * as z from 'zod';
import { download } from './download.js';

const settings = z.strictObject({
  /** Authorities to trust beside the public ones: as PEM, or in a file that is read at each fetch. */
  ca: z
    .string()
    .includes('-----BEGIN CERTIFICATE-----', { error: 'expected certificates as PEM' })
    .optional(),
  caFile: z.string().min(1).optional(),
  timeoutSeconds: z.number().positive().max(3600).default(60),
});

export default definePlugin({
  name: 'source-https',
  apiVersion: PLUGIN_API_VERSION,
  settings,
  async provide({ ca, caFile, timeoutSeconds }) {
    async function authorities(): Promise<string[] | undefined> {
      const own = [...(ca ? [ca] : []), ...(caFile ? [await readFile(caFile, 'utf8')] : [])];
      return own.length > 0 ? [...rootCertificates, ...own] : undefined;
    }
    // A file that cannot be read stops the start, and not the first render.
    await authorities();
    return {
      sources: [
        {
          scheme: 'https',
          timeoutMs: timeoutSeconds * 1000,
          read: async (request) => download(request, { ca: await authorities(), maxBytes: MAX_FILE_BYTES }),
        },
      ],
    };
  },
});
