// Runs what config-renderer does with large input, as a program that a test can give a small heap.
import { buffer } from 'node:stream/consumers';
import { BUILT_IN_POOLS } from '@hostkeel/api';
import { readManifests } from '@hostkeel/manifests';
import { loadPlugins } from '@hostkeel/plugin-api';
import { packConfig, renderPool, unpackConfig } from '@hostkeel/render';
import { admissionReview, judge } from '../src/admission/judge.js';
import { RemoteContents } from '../src/remote-contents.js';
import { renderOutcome } from '../src/render-outcome.js';

async function fetchAll(caFile, ...urls) {
  const plugins = await loadPlugins(
    [{ module: 'https', settings: { caFile, timeoutSeconds: 150 } }],
    new Map([['https', () => import('@hostkeel/plugin-source-https')]]),
  );
  const contents = new RemoteContents(plugins);
  return Promise.all(urls.map((source) => contents.read({ source }).then(() => 'fetched', String)));
}

async function render() {
  const configs = readManifests(await buffer(process.stdin)).manifests.map(({ object }) => object);
  const admitted = configs.every(
    (object) => judge(admissionReview.parse({ request: { uid: 'a', object } }).request, () => []).allowed,
  );
  const worker = BUILT_IN_POOLS.find(({ metadata }) => metadata.name === 'worker');
  const { reason, message } = renderOutcome(worker, configs, new Set());
  try {
    unpackConfig(packConfig(renderPool('worker', configs).rendered), 'worker');
    return { admitted, reason, message };
  } catch (error) {
    return { admitted, reason, message, preview: String(error) };
  }
}

const [task, ...args] = process.argv.slice(2);
void (task === 'fetch' ? fetchAll(...args) : render()).then((result) => console.log(JSON.stringify(result)));
