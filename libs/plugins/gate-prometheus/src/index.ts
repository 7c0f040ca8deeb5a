import { dictionary, messageOf } from '@hostkeel/host-model';
import { definePlugin, type Gate, PLUGIN_API_VERSION, type Verdict } from '@hostkeel/plugin-api';
import * as z from 'zod';

const RECHECK_MS = 5000;
/** A rollout asks at every change of a node. An answer this fresh is used again. */
const ANSWER_LIFETIME_MS = 1000;
const DEADLINE_MS = 5000;
const MAX_ANSWER_BYTES = 4 * 1024 * 1024;

const answer = z.discriminatedUnion('status', [
  z.object({ status: z.literal('error'), error: z.string() }),
  z.object({
    status: z.literal('success'),
    data: z.object({ resultType: z.string(), result: z.array(z.unknown()) }),
  }),
]);

const series = z.object({ metric: dictionary(z.string()) });

async function readJson(response: Response): Promise<unknown> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
    if ((size += chunk.length) > MAX_ANSWER_BYTES)
      throw new Error('the answer is over 4 MiB; aggregate the query');
    chunks.push(chunk);
  }
  try {
    return JSON.parse(Buffer.concat(chunks).toString());
  } catch {
    return undefined;
  }
}

/** What the query found, or undefined if it found nothing. Throws if that cannot be told. */
async function evaluate(url: string, query: string): Promise<string | undefined> {
  const response = await fetch(`${url.replace(/\/+$/, '')}/api/v1/query`, {
    method: 'POST',
    body: new URLSearchParams({ query }),
    redirect: 'error',
    signal: AbortSignal.timeout(DEADLINE_MS),
  });
  // Whatever else answers at that URL is not repeated in a status that many can read.
  const { data: body } = answer.safeParse(await readJson(response));
  if (!body) throw new Error(`status ${response.status}, and not in Prometheus's format`);
  if (body.status === 'error') throw new Error(body.error);
  const { resultType, result } = body.data;
  if (resultType !== 'vector')
    throw new Error(`the query gives a ${resultType}; write one that gives series, such as "up == 0"`);
  const found = result.map((each) =>
    Object.entries(series.safeParse(each).data?.metric ?? {}).map(
      ([key, value]) => `${key}=${JSON.stringify(value)}`,
    ),
  );
  return found.map((labels) => `{${labels.join(', ')}}`.slice(0, 300)).sort()[0];
}

function prometheusGate(): Gate {
  const recent = new Map<string, Promise<Verdict | undefined>>();
  const ask = (url: string, query: string): Promise<Verdict | undefined> =>
    evaluate(url, query).then(
      (found) =>
        found === undefined
          ? undefined
          : { reason: 'Prometheus', message: `The Prometheus query returns ${found}`, recheckMs: RECHECK_MS },
      (error: unknown) => {
        const cause = messageOf((error as Error).cause ?? error).slice(0, 500);
        return {
          reason: 'PrometheusFailed',
          message: `Cannot query Prometheus at ${url}: ${cause}`,
          recheckMs: RECHECK_MS,
        };
      },
    );

  return {
    name: 'prometheus',
    validate({ prometheus }) {
      if (!prometheus) return [];
      const url = URL.canParse(prometheus.url) ? new URL(prometheus.url) : undefined;
      if (!url || !/^https?:$/.test(url.protocol))
        return ['spec.prometheus.url is no http:// or https:// URL; correct it'];
      if (url.username || url.password || url.search)
        return ['spec.prometheus.url may hold no credentials and no query; remove them'];
      return prometheus.query.trim() === ''
        ? ['spec.prometheus.query is empty; write one such as "up == 0"']
        : [];
    },
    check({ policy: { prometheus } }) {
      if (!prometheus) return undefined;
      const key = JSON.stringify(prometheus);
      const verdict =
        recent.get(key) ??
        ask(prometheus.url, prometheus.query).finally(() =>
          setTimeout(() => recent.delete(key), ANSWER_LIFETIME_MS).unref(),
        );
      recent.set(key, verdict);
      return verdict;
    },
  };
}

export default definePlugin({
  name: 'gate-prometheus',
  apiVersion: PLUGIN_API_VERSION,
  provide: () => ({ gates: [prometheusGate()] }),
});
