const KEYS = ['WantedBy', 'RequiredBy', 'UpheldBy', 'Alias', 'Also', 'DefaultInstance'] as const;

export type Install = Record<(typeof KEYS)[number], string[]>;

/** Reads the [Install] sections of a unit file and then of its drop-ins. */
export function parseInstall(texts: readonly string[]): Install {
  const install: Install = {
    WantedBy: [],
    RequiredBy: [],
    UpheldBy: [],
    Alias: [],
    Also: [],
    DefaultInstance: [],
  };
  for (const text of texts) {
    let section = '';
    for (const line of logicalLines(text)) {
      if (line.startsWith('[')) section = line;
      const key = KEYS.find((known) => known === line.split('=', 1)[0]?.trim());
      if (section !== '[Install]' || key === undefined || !line.includes('=')) continue;
      const words = line.slice(line.indexOf('=') + 1).match(/[^\s"']+/g) ?? [];
      // An empty assignment clears a list, except that of Also.
      const resets = key === 'DefaultInstance' || (words.length === 0 && key !== 'Also');
      if (resets) install[key] = [];
      for (const word of words) install[key].push(word);
    }
  }
  return install;
}

export function logicalLines(text: string): string[] {
  return text
    .split(/\r?\n/)
    .filter((line) => !/^\s*[#;]/.test(line))
    .map((line) => (/(?<!\\)(\\\\)*\\$/.test(line) ? `${line.slice(0, -1)} ` : `${line}\n`))
    .join('')
    .split('\n')
    .map((line) => line.trim());
}
