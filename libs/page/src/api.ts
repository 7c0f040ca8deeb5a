import {
  type Fleet,
  type FleetChange,
  NO_FLEET,
  type Reach,
  type Trouble,
  withChange,
} from '@hostkeel/overview';
import { useEffect, useState } from 'preact/hooks';

/** The page's own link to "hostkeel ui". `expired` is one that was started again, with another token. */
export type Link = 'connecting' | 'open' | 'lost' | 'expired';

function apiUrl(path: string, parameters: Record<string, string> = {}): string {
  const token = new URLSearchParams(location.search).get('token') ?? '';
  return `api/${path}?${new URLSearchParams({ ...parameters, token }).toString()}`;
}

export function useFleet(): { fleet: Fleet; link: Link } {
  const [state, setState] = useState({ fleet: NO_FLEET, link: 'connecting' as Link });
  useEffect(() => {
    let source: EventSource | undefined;
    let fleet = NO_FLEET;
    // A browser opens only six connections to one server, so a hidden tab gives its own up.
    function connect(): void {
      source?.close();
      if (document.hidden) return;
      const opened = new EventSource(apiUrl('feed'));
      source = opened;
      opened.onopen = () => (fleet = NO_FLEET);
      opened.onmessage = ({ data }: MessageEvent<string>) => {
        fleet = withChange(fleet, JSON.parse(data) as FleetChange);
        setState({ fleet, link: 'open' });
      };
      opened.onerror = () => {
        const link = opened.readyState === EventSource.CLOSED ? 'expired' : 'lost';
        setState((last) => ({ ...last, link }));
      };
    }
    connect();
    document.addEventListener('visibilitychange', connect);
    return () => {
      document.removeEventListener('visibilitychange', connect);
      source?.close();
    };
  }, []);
  return state;
}

export interface Answer<T> {
  reach: Reach;
  /** The last that came, also while the next cannot be had. */
  value?: T;
}

const RETRY_MS = 2000;
const NO_SERVER: Trouble = { state: 'disconnected', message: '"hostkeel ui" does not answer' };

async function ask<T>(url: string, signal: AbortSignal): Promise<Answer<T>> {
  try {
    const response = await fetch(url, { signal });
    const body: unknown = await response.json();
    return response.ok ? { reach: { state: 'live' }, value: body as T } : { reach: body as Trouble };
  } catch {
    return { reach: NO_SERVER };
  }
}

/** Asks once, or with `everyMs`, again that long after each answer. A lost connection is tried again. */
export function useAnswer<T>(
  path: string,
  parameters: Record<string, string> = {},
  everyMs?: number,
): Answer<T> {
  const url = apiUrl(path, parameters);
  const [known, setKnown] = useState<Answer<T> & { url: string }>();
  useEffect(() => {
    const stop = new AbortController();
    let timer: number | undefined;
    async function round(): Promise<void> {
      const answer = await ask<T>(url, stop.signal);
      if (stop.signal.aborted) return;
      const lost = answer.reach.state === 'disconnected';
      setKnown((last) => ({ ...(lost && last?.url === url && last), ...answer, url }));
      if (lost || everyMs) timer = setTimeout(() => void round(), everyMs ?? RETRY_MS);
    }
    void round();
    return () => {
      stop.abort();
      clearTimeout(timer);
    };
  }, [url, everyMs]);
  return known?.url === url ? known : { reach: { state: 'loading' } };
}
