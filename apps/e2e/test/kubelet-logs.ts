import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { createTlsFiles, LOOPBACK, Supervisor } from '@hostkeel/local-cluster';
import { scratchDirectory } from '@hostkeel/testing';

/**
 * Stands in for a kubelet's containerLogs endpoint while `work` runs, with the job runner's log files.
 * Meanwhile the node's address is this server's, on loopback.
 */
export async function withKubeletLogs(lab, node, work) {
  const tls = await createTlsFiles(new Supervisor(scratchDirectory()).layout, 'kubelet');
  const identity = { cert: readFileSync(tls.certFile), key: readFileSync(tls.keyFile) };
  const server = createServer(identity, (request, response) => {
    const { pathname, searchParams } = new URL(request.url, `https://${LOOPBACK}`);
    const [, pod, container] = /^\/containerLogs\/[\w-]+\/([\w-]+)\/([\w-]+)$/.exec(pathname) ?? [];
    const limit = (name) => Number(searchParams.get(name) ?? Infinity);
    try {
      const lines = readFileSync(join(lab.cluster.dir, `logs/${pod}-${container}.log`), 'utf8').split(
        /(?<=\n)/,
      );
      response.end(Buffer.from(lines.slice(-limit('tailLines')).join('')).subarray(0, limit('limitBytes')));
    } catch {
      response.writeHead(404).end();
    }
  });
  await once(server.listen(0, LOOPBACK), 'listening');
  const setStatus = (addresses, Port) => {
    const patch = JSON.stringify({ status: { addresses, daemonEndpoints: { kubeletEndpoint: { Port } } } });
    return lab.kubectl('patch', 'node', node, '--subresource=status', '--type=merge', `--patch=${patch}`);
  };
  try {
    await setStatus([{ type: 'ExternalIP', address: LOOPBACK }], (server.address() as { port: number }).port);
    return await work();
  } finally {
    await setStatus(null, 0);
    server.close().closeAllConnections();
  }
}
