import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import https from 'node:https';
import { createInterface } from 'node:readline';
import { type Cluster, request } from '@hostkeel/local-cluster';

/** One write to a key. */
export interface Write {
  key: string;
  revision: number;
  /** Counts the key's writes from 1. A deletion has 0, and no value. */
  version: number;
  value?: string;
}

interface Answer {
  result?: {
    canceled?: boolean;
    events?: { kv: { key: string; value?: string; version?: string; mod_revision: string } }[];
  };
}

const encode = (text: string): string => Buffer.from(text).toString('base64');
const decode = (text: string): string => Buffer.from(text, 'base64').toString();

/** The cluster's own etcd, through its JSON gateway. */
export class Etcd {
  readonly #url: string;
  readonly #access: https.RequestOptions;

  constructor({ url, tls }: Cluster['etcd']) {
    this.#url = `${url}/v3`;
    this.#access = {
      ca: readFileSync(tls.caFile),
      cert: readFileSync(tls.certFile),
      key: readFileSync(tls.keyFile),
    };
  }

  /** Writes a key of its own, and returns the new revision. */
  async tick(): Promise<number> {
    const answer = await request(`${this.#url}/kv/put`, this.#access, { key: encode('/chaos/tick') });
    return Number((JSON.parse(answer) as { header: { revision: string } }).header.revision);
  }

  async compact(revision: number): Promise<void> {
    await request(`${this.#url}/kv/compaction`, this.#access, { revision, physical: true });
  }

  /** Every write to a key in `directory` since etcd began. It ends only by throwing. */
  async *writes(directory: string, signal: AbortSignal): AsyncGenerator<Write> {
    // "0" is the character after "/".
    const range = { key: encode(`${directory}/`), range_end: encode(`${directory}0`), start_revision: 1 };
    const outgoing = https.request(`${this.#url}/watch`, {
      ...this.#access,
      method: 'POST',
      agent: false,
      signal,
    });
    outgoing.on('error', () => undefined).end(JSON.stringify({ create_request: range }));
    const [response] = (await once(outgoing, 'response')) as [IncomingMessage];
    const lines = createInterface({ input: response.on('error', () => undefined) }).on(
      'error',
      () => undefined,
    );
    for await (const line of lines) {
      const { result } = JSON.parse(line) as Answer;
      if (!result || result.canceled) throw new Error(`etcd ended the watch: ${line}`);
      for (const { kv } of result.events ?? []) {
        yield {
          key: decode(kv.key).slice(directory.length + 1),
          revision: Number(kv.mod_revision),
          version: Number(kv.version ?? 0),
          value: kv.value && decode(kv.value),
        };
      }
    }
    throw new Error('etcd closed the watch.');
  }
}
