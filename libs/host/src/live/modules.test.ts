import { Interrupted } from '@hostkeel/host-model';
import { KernelHost, live, sysctls } from '../../test/kernel-host.js';
import { DEADLINE, GRACE } from '../guard/test/machine.js';

const SOUND = { drift: [], unmet: [] };
const BRIDGE_KEY = 'net/bridge/bridge-nf-call-iptables';
const loaded = (name, parameters?) => ({ name, state: 'Loaded', parameters });
const blocked = (name) => ({ name, state: 'Blocked' });
const having = (...modules) => live({ modules });
const MIXED = live({
  modules: [loaded('br_netfilter'), blocked('usb-storage'), loaded('ext4')],
  sysctls: sysctls({ [BRIDGE_KEY]: '0' }),
});

function hostWith(...modules) {
  const host = new KernelHost();
  for (const name of modules) host.load(name);
  return host;
}

it('loads before it sets keys, and later unloads only what it loaded', async () => {
  const host = hostWith('llc', 'usb_storage');
  const pristine = host.kernel();
  await host.apply(MIXED);
  expect([host.kernel().loaded, host.value(BRIDGE_KEY)]).toEqual([['br_netfilter', 'bridge', 'llc'], '0']);
  expect(host.read('/etc/modprobe.d/zz-hostkeel.conf')).toContain(
    'blacklist usb-storage\ninstall usb-storage /bin/false\n',
  );
  host.boot();
  expect(await host.survey()).toEqual(SOUND);
  await host.apply(having(loaded('br_netfilter'), loaded('llc')));
  expect(host.value(BRIDGE_KEY)).toBe('1');
  await host.apply(live({}));
  expect(host.kernel()).toEqual(pristine);
});

it.each(['agent', 'guard'])('is undone by the %s, both coming and going', async (who) => {
  const host = hostWith('llc', 'usb_storage');
  for (const next of [MIXED, live({})]) {
    const before = host.kernel();
    await host.open(next);
    if (who === 'agent') await host.host.rollBack('a test');
    else {
      host.set({ calls: '' });
      host.tick(DEADLINE + GRACE);
      host.replay();
    }
    expect(host.kernel()).toEqual(before);
    await host.apply(next);
  }
});

it('keeps the originals when it is cut short at any program', async () => {
  for (let stop = 0, cut = true; cut; stop++) {
    const host = hostWith('usb_storage');
    const [pristine, answer] = [host.kernel(), host.onLaunch];
    let count = 0;
    cut = false;
    host.onLaunch = (line) => {
      const result = answer(line);
      if (!/^(sh|modprobe) /.test(line) || count++ !== stop) return result;
      cut = true;
      throw new Interrupted('stopped');
    };
    expect(await host.open(MIXED).catch(() => host.host.resume())).toEqual({ stage: 'applied' });
    host.onLaunch = answer;
    await host.host.commit();
    await host.apply(having(loaded('br_netfilter')));
    expect(host.value(BRIDGE_KEY)).toBe('1');
    await host.apply(live({}));
    expect(host.kernel()).toEqual(pristine);
  }
});

it('refuses what cannot be loaded, and rolls back a key that no module brought', async () => {
  const host = hostWith();
  expect(
    await host.problems(having(loaded('nothing'), loaded('bridge'), blocked('llc'), blocked('absent'))),
  ).toEqual([
    expect.stringMatching(/^module nothing: the kernel 6.1.0 has no such module/),
    expect.stringMatching(/^module bridge: it needs llc, which is blocked/),
  ]);
  expect(await host.problems(having(loaded('ext4', { a: '1' })))).toEqual([
    expect.stringContaining('kernel argument'),
  ]);
  const progress = await host.open(live({ modules: [loaded('sctp')], sysctls: sysctls({ 'net.x': '1' }) }));
  expect(progress).toMatchObject({ outcome: { reason: expect.stringMatching(/net.x .* no such key/) } });
  expect(host.kernel().loaded).toEqual([]);
});

it("leaves a container's modules alone", async () => {
  const host = hostWith('sctp');
  host.put({ '/run/systemd/container': 'systemd-nspawn\n' });
  expect(await host.problems(having(loaded('llc')))).toEqual([expect.stringContaining('is a container')]);
  await host.apply(having(blocked('sctp')));
  expect(host.kernel().loaded).toEqual(['sctp']);
});

it('reports a blocked module for as long as it stays loaded', async () => {
  const host = hostWith('sctp');
  host.inUse.add('sctp');
  await host.apply(having(blocked('sctp'), blocked('ext4')));
  const builtIn = 'module ext4 is blocked, but stays loaded as it is built in';
  expect(await host.survey()).toEqual({
    drift: [],
    unmet: ['module sctp is blocked, but stays loaded', builtIn],
  });
  host.boot();
  expect((await host.survey()).unmet).toEqual([builtIn]);
});

it('takes a module that has been unloaded for drift, and knows its aliases', async () => {
  const host = hostWith();
  await host.apply(having(loaded('ip_conntrack')));
  host.unload('nf_conntrack');
  expect((await host.survey()).drift).toEqual([
    { path: '/sys/module/nf_conntrack', problem: 'is missing (module ip_conntrack)' },
  ]);
  await host.apply(having(loaded('ip_conntrack')));
  expect(await host.survey()).toEqual(SOUND);
});

it('sets the parameters that it can, and says which wait for a reboot', async () => {
  const host = hostWith('nf_conntrack');
  const pristine = host.kernel();
  const config = having(loaded('nf_conntrack', { hashsize: '65536', fixed: '1' }));
  const waiting = {
    drift: [],
    unmet: ['the change to parameter fixed of module nf_conntrack waits for a reboot'],
  };
  await host.apply(config);
  expect(host.read('/sys/module/nf_conntrack/parameters/hashsize')).toBe('65536\n');
  expect(await host.survey()).toEqual(waiting);
  await host.apply(live({}));
  expect([host.kernel(), await host.survey()]).toEqual([pristine, SOUND]);

  await host.apply(config);
  host.boot();
  expect(await host.survey()).toEqual(SOUND);
  await host.apply(having(loaded('nf_conntrack', { hashsize: '65536' })));
  expect(await host.survey()).toEqual(waiting);
});
