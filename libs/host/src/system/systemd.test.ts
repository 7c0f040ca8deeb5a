import { Interrupted } from '@hostkeel/host-model';
import { Scratch } from '../../test/scratch.js';
import { realLauncher } from './launcher.js';
import { systemdSystem } from './systemd.js';

/** A system whose programs never run: each launch gets the next answer, and then the last one again. */
function scripted(root, ...answers) {
  const launched = [];
  const launch = async (args) => {
    launched.push(args);
    return { status: 0, stdout: '', stderr: '', ...(answers[launched.length - 1] ?? answers.at(-1)) };
  };
  const outside = { healthz: false, proc: {} };
  const launcher = {
    launch,
    pause: async () => undefined,
    answers: async () => outside.healthz,
    proc: async (name) => outside.proc[name] ?? '',
  };
  return { launched, outside, system: systemdSystem(root, launcher) };
}

const shown = (state, type = 'simple') => ({
  stdout: `Type=${type}\nResult=success\nActiveState=${state}\n`,
});

it('runs everything in transient units, entering a root that is mounted elsewhere', async () => {
  const { launched, system } = scripted('/host/');
  await system.run({ verb: 'restart', unit: '-.mount' });
  await system.run({ verb: 'daemon-reload' });
  await system.reboot();
  const wrapper = ['chroot', '/host', 'systemd-run', '--quiet', '--collect'];
  expect(launched).toEqual([
    [...wrapper, '--wait', '--', 'systemctl', 'restart', '--', '-.mount'],
    [...wrapper, '--wait', '--', 'systemctl', 'daemon-reload'],
    [...wrapper, '--', 'systemctl', 'reboot'],
  ]);
});

it('reports a failure, but not that of stopping a unit that is gone', async () => {
  const { launched, system } = scripted('/', { status: 5 });
  await expect(system.run({ verb: 'reload', unit: 'a.service' })).rejects.toThrow('status 5');
  await system.run({ verb: 'stop', unit: 'a.service' });
  expect(launched[0][0]).toBe('systemd-run');
});

it('does not take a value for unreadable because its reader was told to stop', async () => {
  const s = new Scratch({ '/proc/sys/kernel/shmmax': '1' });
  const launch = () => Promise.reject(new Interrupted('told to stop'));
  const system = systemdSystem(s.root, { ...realLauncher, launch });
  await expect(system.kernel.read('/proc/sys/kernel/shmmax')).rejects.toThrow(Interrupted);
  await expect(system.sysctl('kernel.shmmax')).rejects.toThrow(Interrupted);
});

it('tells a program that was told to stop from one that overran', async () => {
  await expect(realLauncher.launch(['sh', '-c', 'kill $$'])).rejects.toThrow(Interrupted);
  await expect(realLauncher.launch(['sleep', '60'], 1)).rejects.toThrow('did not finish');
});

it.each([
  ['an active unit', [shown('active')], []],
  ['a finished oneshot', [shown('inactive', 'oneshot')], []],
  ['a slow start', [shown('activating'), shown('active')], []],
  ['a start that is still queued', [{ stdout: 'ActiveState=inactive\nJob=7\n' }, shown('active')], []],
  ['a unit that has exited', [shown('inactive')], ['a.service is inactive']],
  ['a unit that never gets up', [shown('activating')], ['a.service is activating']],
])('judges the health of %s', async (_, answers, faults) => {
  expect(await scripted('/', ...answers).system.health(['a.service'])).toEqual(faults);
});

describe('the kubelet', () => {
  const KUBELET = ['kubelet.service'];

  it('is not asked for on a host that had none', async () => {
    const { system } = scripted('/', shown('inactive'));
    expect(await system.health([], { vitals: await system.vitals(KUBELET), patienceMs: 5000 })).toEqual([]);
  });

  it('has time to come up, even from a failure', async () => {
    const { system } = scripted(
      '/',
      ...['active', 'inactive', 'failed', 'active'].map((state) => shown(state)),
    );
    expect(await system.health([], { vitals: await system.vitals(KUBELET), patienceMs: 5000 })).toEqual([]);
  });

  it('must be as healthy as before', async () => {
    const { system, outside } = scripted('/', shown('active'), shown('activating'));
    outside.healthz = true;
    const vitals = await system.vitals(KUBELET);
    outside.healthz = false;
    expect(await system.health([], { vitals, patienceMs: 5000 })).toEqual([
      'kubelet.service is activating',
      'the kubelet does not answer at http://127.0.0.1:10248/healthz',
    ]);
  });
});

const ZEROS = '0'.repeat(32);
const v6 = (device) => `${ZEROS} 00 ${ZEROS} 00 ${ZEROS} ffffffff 00000001 00000000 00200200     ${device}\n`;

it.each([
  [{ 'net/route': 'eth0\t00000000\t0100000A\t0003\t0\t0\t0\t00000000\t0\t0\t0\n' }, true],
  [{ 'net/route': 'eth0\t0000000A\t00000000\t0001\t0\t0\t0\t00FFFFFF\t0\t0\t0\n' }, false],
  [{ 'net/ipv6_route': v6('eth0') }, true],
  [{ 'net/ipv6_route': v6('lo') }, false],
])('finds a default route in %j: %s', async (proc, found) => {
  const { system, outside } = scripted('/');
  outside.proc = proc;
  expect((await system.vitals([])).defaultRoute).toBe(found);
});
