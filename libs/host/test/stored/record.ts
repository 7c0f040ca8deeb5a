import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { JOURNAL } from '../../src/guard/test/machine.js';
import { watchedDisk } from '../faults.js';
import { FIXTURES, pack } from './archive.js';
import { commit, follow, HOSTS } from './hosts.js';

// Adds the archives of a release, and overwrites none. See "Stored data" in docs/contributing.md.

const MARKS = [
  'written',
  'acted',
  'reboot-asked',
  'healthy',
  'outcome',
  'undone',
  'undo-acted',
  'undo-reboot-asked',
];

it.each(Object.entries(HOSTS))('records the %s host', async (name, Host) => {
  const release = process.env.HOSTKEEL_RECORD;
  expect(release).toMatch(/^[\w.]+$/);
  const [trees, contents] = [{}, {}];
  for (const ending of ['commit', 'undo']) {
    const host = new Host();
    let boots = 0;
    const boot = host.boot.bind(host);
    host.boot = () => (boots++, boot());
    const keep = (stage) => (trees[stage] ??= { boots, ...pack(host, contents) });
    keep('original');
    await commit(host, Host.config(1), 'first');
    keep('committed');
    const old = JSON.stringify(host.snapshot());
    // Each tree is what a crash just before some write would have left.
    host.disk = watchedDisk(() => {
      if (!host.isOpen()) return;
      const mark = MARKS.findLast((each) => host.has(`${JOURNAL}/${each}`));
      if (host.has(`${JOURNAL}/outcome`)) keep(`open: ${ending}, ${mark}`);
      else if (mark) keep(`open: ${mark}`);
      else if (JSON.stringify(host.snapshot()) === old) keep('open: staged');
      else if (host.has('/etc/made/file-2')) keep('open: half written');
    });
    await follow(host, await host.open(Host.config(2), Host.actions, { id: 'second' }));
    await follow(host, await (ending === 'commit' ? host.host.commit() : host.host.rollBack('as recorded')));
    expect(host.isOpen()).toBe(false);
    keep(`ended: ${ending}`);
  }
  const text = `${JSON.stringify({ host: name, trees, contents }, null, 1)}\n`;
  expect(text).not.toContain('hostkeel-host-');
  writeFileSync(join(FIXTURES, `${release}-${name}.json`), text, { flag: 'wx' });
});
