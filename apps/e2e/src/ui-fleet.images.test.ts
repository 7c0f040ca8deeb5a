import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Label, MachineConfigPools, NodeAnnotation, Nodes } from '@hostkeel/api';
import { Connection, KubeClient } from '@hostkeel/kube';
import { startControlPlane, Supervisor } from '@hostkeel/local-cluster';
import { describeWith, eventually, scratchDirectory } from '@hostkeel/testing';
import { photograph, region, shows, tab, useBrowser } from '../test/browser.js';

const NODES = 5000;
const UPDATED = 3000;
const [OLD, NEW] = ['a', 'b'].map((digit) => `rendered-worker-${digit.repeat(32)}`);

/** No service runs here. Each Node has the annotations that a rollout leaves, 50 nodes at a time. */
function nodeInRollout(number, begun) {
  const at = (seconds) => new Date(begun + (Math.floor(number / 50) * 60 + seconds) * 1000).toISOString();
  const update = {
    ...{ claim: `claim-${number}`, ledger: 'pool-worker', config: NEW, phase: 'Committed', revision: 2 },
    ...{
      started: at(0),
      prepared: at(2),
      drain: { started: at(2), done: true },
      granted: at(20),
      ended: at(55),
    },
    disruption: { drain: true, actions: [{ type: 'Reboot' }] },
  };
  const config = number <= UPDATED ? NEW : OLD;
  const annotations = {
    [NodeAnnotation.installation]: 'this',
    [NodeAnnotation.currentConfig]: config,
    [NodeAnnotation.desiredConfig]: config,
    [NodeAnnotation.state]: 'Done',
    ...(config === NEW && { [NodeAnnotation.update]: JSON.stringify(update) }),
  };
  return {
    metadata: { name: `node-${number}`, labels: { [Label.zone]: `zone-${'abcd'[number % 4]}` }, annotations },
  };
}

describeWith(['kubernetes', 'browser'], 'hostkeel ui, with no services', () => {
  const browser = useBrowser();
  const dir = scratchDirectory();
  const ports = new Supervisor(dir);
  const focused = (page) => page.locator(':focus').getAttribute('aria-label');
  let cluster, kube, server, page;

  beforeAll(async () => {
    cluster = await startControlPlane(join(dir, 'cluster'));
    kube = new KubeClient(new Connection({ kubeconfig: cluster.kubeconfig }));
    // It is started twice on this port, which nothing else may take meanwhile.
    server = await browser.serve(cluster.kubeconfig, '--port', String(await ports.port()));
    page = await browser.open(server.url);
  });
  afterAll(async () => {
    kube?.connection.close();
    await cluster?.stop();
    await ports.stop();
  });

  it('shows an empty cluster as empty, and follows the theme of the system unless told otherwise', async () => {
    await shows(page.getByRole('main'), 'The cluster has no pools');
    const background = () =>
      page.locator('body').evaluate((body) => globalThis.getComputedStyle(body).backgroundColor);
    const light = await background();
    await page.emulateMedia({ colorScheme: 'dark' });
    expect(await background()).not.toBe(light);
    await page.getByLabel('Theme').selectOption('Light');
    await eventually(async () => expect(await background()).toBe(light));
    await page.getByLabel('Theme').selectOption('system');
  });

  it('shows 5,000 nodes', async () => {
    const pool = await kube.create(MachineConfigPools, {
      metadata: { name: 'worker' },
      spec: {
        nodeSelector: { matchExpressions: [{ key: Label.zone, operator: 'Exists' }] },
        configuration: { name: NEW },
      },
    });
    const history = [{ config: NEW, result: 'InProgress', started: pool.metadata.creationTimestamp }];
    await kube.replace(MachineConfigPools, { ...pool, status: { history } }, 'status');
    const begun = Date.now() - 3_700_000;
    const numbers = Array.from({ length: NODES }, (_, index) => index + 1).values();
    await Promise.all(
      Array.from({ length: 32 }, async () => {
        for (const number of numbers) await kube.create(Nodes, nodeInRollout(number, begun));
      }),
    );
    await tab(page, 'Nodes');
    await shows(page.locator('.chips'), /All 5,000.*Waiting 2,000.*Updated 3,000/);
    expect(await page.locator('.cell').count()).toBe(NODES);
  }, 420_000);

  it('keeps them live, and lets the keyboard find one', async () => {
    const annotations = { [NodeAnnotation.state]: 'Degraded', [NodeAnnotation.reason]: 'the disk is full' };
    await kube.patch(Nodes, { name: 'node-4321' }, { metadata: { annotations } });
    await kube.delete(Nodes, { name: 'node-5000' });
    await shows(page.locator('.chips'), /All 4,999.*Failed 1/);

    await page.locator('.chips button').last().focus();
    await page.keyboard.press('Tab');
    await page.keyboard.press('ArrowRight');
    expect(await focused(page)).toBe('node-8: Updated');
    await shows(page.locator('.focused'), 'node-8 runs');
    await photograph(page, 'nodes-5000');
    await page.keyboard.press('Tab');
    expect(await focused(page)).toBe('node-1: Updated');

    await page.keyboard.press('/');
    await page.keyboard.type('disk full');
    await shows(page.locator('.chips'), /^All 1Failed 1$/);
    await page.locator('.chips button').last().focus();
    await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    await shows(region(page, 'Last error'), 'the disk is full');

    await tab(page, 'Timeline');
    await shows(page.locator('.chart .line'), /3,000 nodes since.*latest first.*1,999 more have not begun/);
    await photograph(page, 'timeline-5000');
  });

  it('says what a user may not see, and shows the rest', async () => {
    await cluster.kubectl(['create', 'namespace', 'team']);
    await cluster.kubectl(['create', 'serviceaccount', '-n', 'team', 'viewer']);
    await cluster.kubectl([
      'create',
      'clusterrole',
      'pools',
      '--verb=list,watch',
      '--resource=machineconfigpools',
    ]);
    await cluster.kubectl([
      'create',
      'clusterrolebinding',
      'pools',
      '--clusterrole=pools',
      '--serviceaccount=team:viewer',
    ]);
    const token = (await cluster.kubectl(['create', 'token', '-n', 'team', 'viewer'])).trim();
    const kubeconfig = join(dir, 'viewer');
    writeFileSync(
      kubeconfig,
      readFileSync(cluster.kubeconfig, 'utf8').replace(/token: .*/, `token: ${token}`),
    );

    const viewer = await browser.open((await browser.serve(kubeconfig)).url);
    await region(viewer, 'Pool worker').waitFor();
    await tab(viewer, 'Nodes');
    await shows(viewer.getByRole('main'), /You may not see the nodes.*cannot list resource "nodes"/);
    await photograph(viewer, 'forbidden');
    await viewer.close();
  });

  it('keeps what it knew while the cluster is away, and goes on when it is back', async () => {
    await tab(page, 'Pools');
    await cluster.process('kube-apiserver').stop('SIGKILL');
    await shows(
      page.getByRole('alert'),
      /Cannot read the pools.*cannot reach the API server.*last that was seen/,
    );
    await region(page, 'Pool worker').waitFor();
    await photograph(page, 'disconnected');
    await cluster.process('kube-apiserver').start();
    await kube.patch(MachineConfigPools, { name: 'worker' }, { spec: { paused: true } });
    await shows(region(page, 'Pool worker'), 'Paused');
    await shows(page.getByRole('banner'), 'Live');
  });

  it('says when the command has stopped, and when its token has been replaced', async () => {
    expect(await server.stop()).toBe(0);
    await shows(page.getByRole('alert'), 'Disconnected from hostkeel ui');
    await browser.serve(cluster.kubeconfig, '--port', server.url.port);
    await shows(page.getByRole('alert'), 'This URL has expired');
    await photograph(page, 'expired');
  });
});
