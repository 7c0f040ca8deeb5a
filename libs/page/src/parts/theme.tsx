import type { VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';

const KEY = 'hostkeel-theme';

/** A browser that is set to keep no data throws at any use of its storage. */
function stored<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

export function ThemeChoice(): VNode {
  const [theme, setTheme] = useState(() => stored((storage) => storage.getItem(KEY)) ?? 'system');
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme;
    stored((storage) => storage.setItem(KEY, theme));
  }, [theme]);
  return (
    <select aria-label="Theme" value={theme} onChange={({ currentTarget }) => setTheme(currentTarget.value)}>
      <option value="system">System theme</option>
      <option value="light">Light</option>
      <option value="dark">Dark</option>
    </select>
  );
}
