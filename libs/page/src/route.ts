import { useEffect, useState } from 'preact/hooks';

/** Where the page is, as the URL's fragment says: `#/nodes?pool=worker`. */
export interface Route {
  view: string;
  parameters: Partial<Record<string, string>>;
}

function currentRoute(): Route {
  const [, view = '', search] = /^#?\/?([^?]*)(.*)$/s.exec(location.hash) ?? [];
  return { view: view || 'pools', parameters: Object.fromEntries(new URLSearchParams(search)) };
}

export function href(view: string, parameters: Route['parameters'] = {}): string {
  const given = Object.entries(parameters).flatMap(([key, value]) => (value ? [[key, value]] : []));
  return `#/${view}${given.length > 0 ? `?${new URLSearchParams(given).toString()}` : ''}`;
}

/** Changes some parameters, and adds nothing to the browser's history. */
export function refine(parameters: Route['parameters']): void {
  const route = currentRoute();
  history.replaceState(null, '', href(route.view, { ...route.parameters, ...parameters }));
  dispatchEvent(new Event('hashchange'));
}

export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute);
  useEffect(() => {
    const follow = (): void => setRoute(currentRoute());
    addEventListener('hashchange', follow);
    follow();
    return () => removeEventListener('hashchange', follow);
  }, []);
  return route;
}
