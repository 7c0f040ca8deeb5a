// It is JSON so that .ci/run can read it too.
import PACKAGES from './browser-packages.json' with { type: 'json' };
import { missingPackages, which } from './search-path.js';

export function findBrowser(env: NodeJS.ProcessEnv = process.env): string | undefined {
  return env.HOSTKEEL_CHROMIUM || which('chromium', env);
}

export function whyNoBrowser(env: NodeJS.ProcessEnv = process.env): string | undefined {
  return findBrowser(env) ? undefined : missingPackages('driving a browser', PACKAGES, env);
}
