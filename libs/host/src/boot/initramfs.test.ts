import { truncateSync } from 'node:fs';
import { Interrupted } from '@hostkeel/host-model';
import { BootMachine } from '../../test/boot-host.js';
import { config, EMPTY, REBOOT } from '../../test/configs.js';

const CONF = '/etc/modprobe.d/zz-hostkeel.conf';
const blocking = (initramfs, rest = {}) =>
  config('blocking', { extras: { modules: [{ name: 'nouveau', state: 'Blocked', initramfs }], ...rest } });

/** The tool notes its arguments, and whether it would have packed the block. */
function machine(tool?) {
  const m = new BootMachine({ '/boot/initrd.img-6.1': 'image', '/built': '' });
  const state = `$([ -e ${m.at(CONF)} ] && echo with || echo without)`;
  if (tool) m.install(tool, `#!/bin/sh\necho "$* ${state}" >>${m.at('/built')}\n`);
  return Object.assign(m, { builds: () => m.read('/built').split('\n').filter(Boolean) });
}

it.each([
  ['update-initramfs', '-u -k all'],
  ['dracut', '--force --regenerate-all'],
])('runs %s when the entry comes and when it goes, and not in between', async (tool, args) => {
  const m = machine(tool);
  expect(await m.changes(blocking(true))).toEqual(['added module nouveau', 'added initramfs nouveau']);
  await m.apply(blocking(true));
  await m.apply(blocking(true, { absent: [{ path: '/etc/other' }] }));
  await m.apply(EMPTY);
  await m.apply(blocking(false));
  expect(m.builds()).toEqual([`${args} with`, `${args} without`]);
});

it.each([
  ['agent', (m) => m.host.rollBack('no')],
  ['guard', (m) => m.tick(700)],
])('runs again when the %s has put the files back', async (_, undo) => {
  const m = machine('update-initramfs');
  await m.open(blocking(true));
  await undo(m);
  expect([m.isOpen(), m.builds()]).toEqual([false, ['-u -k all with', '-u -k all without']]);
});

it.each([
  ['neither update-initramfs nor dracut', (m) => m.uninstall('dracut')],
  ['MiB free', (m) => truncateSync(m.at('/boot/initrd.img-6.1'), 2 ** 43)],
  ['part of the OS image', (m) => m.put({ '/run/ostree-booted': '' })],
])('refuses with "%s", but lets the entry go', async (cause, spoil) => {
  const [m, later] = [machine('dracut'), machine('dracut')];
  await later.apply(blocking(true));
  [m, later].forEach(spoil);
  expect(await m.problems(blocking(true))).toEqual([expect.stringContaining(cause)]);
  expect((await later.apply(EMPTY)).warnings).toEqual([expect.stringContaining(cause)]);
});

it('does not take a crash during the rebuild for the reboot that the change needs', async () => {
  const m = machine('update-initramfs');
  const { run } = m.system;
  m.system.run = () => Promise.reject(new Interrupted('the power was cut'));
  await expect(m.open(blocking(true), REBOOT)).rejects.toThrow('the power was cut');
  m.system.run = run;
  m.boot();
  expect([(await m.host.resume()).stage, m.builds().length]).toEqual(['rebooting', 1]);
  m.boot();
  expect((await m.host.resume()).stage).toBe('applied');
});
