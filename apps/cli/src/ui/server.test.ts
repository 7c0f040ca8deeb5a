import { once } from 'node:events';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { PAGE_ROUTES } from './page-routes.js';
import { toSafeJson } from './safe-json.js';
import { serve } from './server.js';

let server, url;
beforeAll(async () => {
  server = await serve(new Map(PAGE_ROUTES), 0);
  url = new URL(server.url);
});
afterAll(() => server.close());

async function visit(path, options = {}) {
  const [response] = await once(
    request({ host: url.hostname, port: url.port, path, ...options }).end(),
    'response',
  );
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

it('serves a page on loopback that refers only to its own files', async () => {
  expect(server.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\?token=[0-9a-f]{48}$/);
  const { status, headers, body } = await visit(`/${url.search}`);
  expect([status, headers['referrer-policy']]).toEqual([200, 'no-referrer']);
  expect(headers['content-security-policy']).toMatch(/^default-src 'none'; script-src 'self';/);
  const files = [...body.matchAll(/(?:href|src)="([^"]*)"/g)].map(([, file]) => visit(`/${file}`));
  expect((await Promise.all(files)).map((file) => file.status)).toEqual([200, 200, 200]);
});

it.each(['/', '/page.js', '/?token=', '/?token=0', '/nothing'])('wants the token for %s', async (path) => {
  expect(await visit(path)).toMatchObject({ status: 401, body: expect.stringContaining('whole URL') });
});

it.each([
  ['localhost:8080', 200],
  ['[::1]', 200],
  ['example.com', 403],
  ['127.0.0.1.example.com', 403],
  ['localhost:80@example.com', 403],
])('answers the Host %s with %d', async (host, status) => {
  expect(await visit(`/${url.search}`, { headers: { host } })).toMatchObject({ status });
});

it('takes no write, and serves no file of the machine', async () => {
  expect(await visit(`/${url.search}`, { method: 'POST' })).toMatchObject({ status: 405 });
  expect(await visit(`/../package.json${url.search}`)).toMatchObject({ status: 404 });
});

it('names a port that is taken', async () => {
  await expect(serve(new Map(), Number(url.port))).rejects.toThrow(/it is in use; give another --port/);
});

it('tells the page no message that quotes a registry login', () => {
  expect(toSafeJson({ message: 'the check printed {"auth": "c2VjcmV0"}' })).not.toContain('c2VjcmV0');
});

it('tells the page no password hash and no control character', () => {
  const told = toSafeJson({ a: [{ b: 'x $6$salt$abcdefghijklmnopqrstuv\n\t\u001b\u202e' }] });
  expect(JSON.parse(told)).toEqual({ a: [{ b: 'x (password hash)\n\t\\u001b\\u202e' }] });
});
