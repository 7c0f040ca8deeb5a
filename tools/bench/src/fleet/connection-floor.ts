import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { type ClientHttp2Session, connect } from 'node:http2';
import { createSecureContext } from 'node:tls';
import { createTlsFiles, LOOPBACK, Supervisor } from '@hostkeel/local-cluster';
import { residentMiB } from '../usage.js';
import { inLanes } from './lanes.js';

/** It answers each stream once and holds it. At a line on its input it collects its garbage, and says so. */
const BARE_SERVER = `
  const [key, cert] = process.argv.slice(1).map((file) => fs.readFileSync(file));
  const server = http2.createSecureServer({ key, cert }).on('stream', (stream) => {
    stream.on('error', () => {}).resume().respond();
    stream.write('.'.repeat(200));
  });
  server.listen(0, '${LOOPBACK}', () => console.log(String(server.address().port)));
  process.stdin.on('data', () => { gc(); gc(); console.log(); }).on('end', () => process.exit());`;

/** The resident MiB of a Node.js process that does nothing but hold a stream on each of that many TLS connections. */
export async function connectionFloor(dir: string, connections: number): Promise<number> {
  const { keyFile, certFile, caFile } = await createTlsFiles(new Supervisor(dir).layout, 'bare');
  const server = spawn(process.execPath, ['--expose-gc', '-e', BARE_SERVER, keyFile, certFile], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const sessions: ClientHttp2Session[] = [];
  try {
    const port = parseInt(String(await once(server.stdout, 'data')), 10);
    const secureContext = createSecureContext({ ca: readFileSync(caFile) });
    await inLanes(connections, 16, async () => {
      const session = connect(`https://${LOOPBACK}:${port}`, { secureContext }).on('error', () => undefined);
      sessions.push(session);
      await once(
        session
          .request({ ':method': 'POST' })
          .on('error', () => undefined)
          .end('.'),
        'data',
      );
    });
    server.stdin.write('\n');
    await once(server.stdout, 'data');
    return residentMiB(server.pid);
  } finally {
    for (const session of sessions) session.destroy();
    server.kill();
  }
}
