import { createHash, timingSafeEqual } from 'node:crypto';

// The port is free, because "ssh -L" may change it. It is the name that DNS rebinding cannot forge.
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

export interface Refusal {
  status: number;
  message: string;
}

export interface Visit {
  method?: string;
  host?: string;
  token?: string;
}

/** The token stays in the URL, since a cookie would go to every other server on loopback too. */
export function refusalOf({ method, host = '', token = '' }: Visit, expected: string): Refusal | undefined {
  if (!LOOPBACK_HOST.test(host))
    return { status: 403, message: 'This page answers only to the names 127.0.0.1 and localhost.' };
  if (!timingSafeEqual(digest(token), digest(expected))) {
    const message = 'Open the whole URL that "hostkeel ui" printed. Its token is new at each start.';
    return { status: 401, message };
  }
  return method === 'GET' || method === 'HEAD'
    ? undefined
    : { status: 405, message: 'This page is read-only.' };
}

function digest(text: string): Buffer {
  return createHash('sha256').update(text).digest();
}
