import type { Change, Drift, Extras } from '@hostkeel/host-model';
import { isBuiltIn, isInKernel, type Look, moduleNamed, settingsOf, whyUnloadable } from './look.js';
import type { LiveRecord } from './record.js';
import { describePath, moduleOf, shown } from './settings.js';
import { strays } from './values.js';

type Strayed = Drift & Pick<Change, 'kind' | 'name'>;

/** Where the kernel differs from a committed config. Applying that again would put right only what has strayed. */
export function compare(
  extras: Extras,
  look: Look,
  record: LiveRecord,
): { strayed: Strayed[]; unmet: string[] } {
  const strayed: Strayed[] = [];
  const unmet: string[] = [];
  for (const { name, state } of extras.modules ?? []) {
    const module = moduleNamed(name, look);
    if (state === 'Blocked' && isInKernel(module, look)) {
      unmet.push(
        `module ${name} is blocked, but stays loaded${isBuiltIn(module, look) ? ' as it is built in' : ''}`,
      );
    } else if (state === 'Loaded' && look.values && !isInKernel(module, look)) {
      const why = whyUnloadable(module, look);
      if (why) unmet.push(`module ${name} is not loaded, as ${why}`);
      else
        strayed.push({
          kind: 'module',
          name,
          path: `/sys/module/${module}`,
          problem: `is missing (module ${name})`,
        });
    }
  }
  const notes = record.notes.filter(({ bootId }) => bootId === look.bootId);
  for (const stated of look.values ? settingsOf(extras, look) : []) {
    const { kind, name, path, value } = stated;
    const now = look.values?.get(path);
    if (!now && moduleOf(path) === undefined)
      unmet.push(`${describePath(path)} is not set, as the kernel has no such key`);
    if (!strays(stated, look, record) || notes.some(({ about }) => about === path)) continue;
    const problem = `is ${shown(path, now?.value ?? '')} in place of ${shown(path, value)}`;
    if (now?.writable) strayed.push({ kind, name, path, problem: `${problem} (${kind} ${name})` });
    else unmet.push(`${describePath(path)} ${problem}, and is read-only`);
  }
  return { strayed, unmet: [...unmet, ...notes.map(({ text }) => text)] };
}
