import type { Login } from '@hostkeel/credentials';
import * as z from 'zod';
import type { Request } from './http.js';

const token = z
  .string()
  .regex(/^[\x21-\x7e]*$/)
  .nullish();
const tokenAnswer = z.object({ token, access_token: token });

export function basic({ username, password }: Login): string {
  return `Basic ${Buffer.from(`${username}:${password}`).toString('base64')}`;
}

/** Asks a token server: by OAuth with an identity token, otherwise with the password or as nobody. */
export function tokenRequest(realm: URL, service: string | undefined, scope: string, login?: Login): Request {
  const wanted = { ...(service && { service }), scope };
  if (login?.identityToken) {
    const grant = { grant_type: 'refresh_token', refresh_token: login.identityToken, client_id: 'hostkeel' };
    return { method: 'POST', url: realm, form: new URLSearchParams({ ...wanted, ...grant }) };
  }
  const url = new URL(realm);
  for (const [name, value] of Object.entries(wanted)) url.searchParams.append(name, value);
  return { method: 'GET', url, authorization: login && basic(login) };
}

export function tokenIn(body: Buffer): string | undefined {
  try {
    const answer = tokenAnswer.parse(JSON.parse(body.toString()));
    return answer.token || answer.access_token || undefined;
  } catch {
    return undefined;
  }
}
