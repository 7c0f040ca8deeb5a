import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Label, Sccs } from '@hostkeel/api';
import { pushBaseImage, startRegistry } from '@hostkeel/test-registry';
import { describeWith, eventually, scratchDirectory } from '@hostkeel/testing';
import { scc } from '../../../libs/scc/test/sccs.js';
import { photograph, region, shows, tab, useBrowser, VIEWPORT } from '../test/browser.js';
import { finalStage, legacySecret, osConfig } from '../test/builds.js';
import { customPool, files, machineConfig, RESTART_APP, useLab } from '../test/lab.js';

const MARKUP = '<img src=x onerror=alert(1)>';
const MARKED_PATH = `/etc/app/${MARKUP}`;
const HASH = '$6$saltsalt$abcdefghijklmnopqrstuvwxyz0123456789';

const cart = { app: 'cart' };
const CART = {
  apiVersion: 'apps/v1',
  kind: 'ReplicaSet',
  metadata: { name: 'cart', namespace: 'default' },
  spec: {
    selector: { matchLabels: cart },
    template: {
      metadata: { labels: cart },
      spec: {
        nodeSelector: { 'kubernetes.io/hostname': 'node-3' },
        containers: [{ name: 'main', image: 'none' }],
      },
    },
  },
};
const CART_BUDGET = {
  apiVersion: 'policy/v1',
  kind: 'PodDisruptionBudget',
  metadata: { name: 'cart', namespace: 'default' },
  spec: { maxUnavailable: 0, selector: { matchLabels: cart } },
};

describeWith(
  ['kubernetes', 'redis', 'browser', 'registry', 'buildah'],
  'hostkeel ui, through a rollout',
  () => {
    const lab = useLab(0, {}, { pods: true, builds: true, scc: true });
    const browser = useBrowser();
    const onHost = (node, path) => join(lab.cluster.hostRoot(node), path);
    const cell = (name) => page.getByRole('link', { name, exact: true });
    const hasNoMarkup = async () => expect(await page.locator('main :is(img, script)').count()).toBe(0);
    const hostNames = () => page.locator('.row > a').allTextContents();
    let page;
    let registry;

    beforeAll(async () => {
      // One after another, since the oldest goes first.
      for (const [index, zone] of [...'aaabbb'].entries())
        await lab.cluster.addNode(`node-${index + 1}`, { labels: { [Label.zone]: `zone-${zone}` } });
      await lab.apply(RESTART_APP, CART, CART_BUDGET);
      registry = await startRegistry(scratchDirectory());
      page = await browser.open((await browser.serve(lab.cluster.kubeconfig)).url);
    });
    afterAll(() => registry?.stop());

    it('says so where there is nothing to show', async () => {
      await shows(region(page, 'Pool worker'), '6 of 6 nodes updated');
      await shows(region(page, 'Pool master'), 'None');
      await tab(page, 'Builds');
      await shows(page.getByRole('main'), 'There are no builds');
      await photograph(page, 'empty');
      await tab(page, 'SCCs');
      await shows(page.getByRole('main'), 'No SCC is looked after');
    });

    it('follows a rollout to a blocked drain, and names what blocks it', async () => {
      await lab.apply(machineConfig('10-app', files({ '/etc/app/app.conf': 'workers = 2\nlog = info\n' })));
      await lab.converged(['10-app']);
      const healthy = () => lab.kubectl('get', 'pdb', 'cart', '-o', 'jsonpath={.status.currentHealthy}');
      await eventually(async () => expect(await healthy()).toBe('1'));
      mkdirSync(onHost('node-4', `${MARKED_PATH}/kept`), { recursive: true });
      await tab(page, 'Pools');

      await lab.patchPool({ paused: true });
      await lab.apply(
        machineConfig('10-app', files({ '/etc/app/app.conf': 'workers = 8\nlog = info\n' })),
        machineConfig(
          '20-banner',
          files({
            [MARKED_PATH]: `</pre><script>alert(2)</script>\n\u001b[2J\u202e\nadmin:${HASH}\n`,
            '/etc/logo.bin': '\0\u0001',
          }),
        ),
      );
      await lab.rendered(['10-app', '20-banner']);
      const pool = region(page, 'Pool worker');
      await shows(pool, /Waiting on: Paused.*known once a node has finished/);
      await lab.patchPool({ paused: false });
      await shows(pool, /Waiting on: Draining.*node-3 is draining.*PodDisruptionBudget default\/cart/);
      await shows(pool, /2 of 6 nodes updated.*Time remaining(less than|about) .*once it goes on/);
      await photograph(page, 'pools');

      await pool.getByRole('link', { name: '1 draining' }).click();
      await cell('node-3: Draining').click();
      await shows(region(page, 'Steps'), /drain, reboot.*PrepareDone.*DrainRunning/);
      await shows(region(page, 'Events'), 'Cordoned for');
      await shows(region(page, 'What to do'), /kubectl/);
      await photograph(page, 'node-draining');
    });

    it('shows the failure and the drift that follow, with markup as text', async () => {
      await tab(page, 'Nodes');
      writeFileSync(onHost('node-1', '/etc/app/app.conf'), 'edited');
      await cell('node-1: Drifted').waitFor();
      await page.setViewportSize({ width: 1280, height: 500 });
      await photograph(page, 'nodes-draining');
      await page.setViewportSize(VIEWPORT);
      await tab(page, 'Timeline');
      await shows(page.locator('.row'), /^node-3.*Draining$/);
      await photograph(page, 'timeline-draining');

      await lab.kubectl('delete', 'pdb', 'cart');
      await shows(page.locator('.row'), /^node-4.*Failed$/);
      expect(await hostNames()).toEqual(['node-1', 'node-2', 'node-3', 'node-4']);
      const bar = page.locator('.row', { hasText: 'node-3' }).getByRole('img');
      expect(await bar.getAttribute('aria-label')).toMatch(
        /^Prepare: done after .*Drain: done after .*Apply: done after/,
      );
      await photograph(page, 'timeline');

      await tab(page, 'Pools');
      await shows(region(page, 'Pool worker'), /Stalled on: NodeDegraded.*node-4 refused.*<img src=x/);
      await hasNoMarkup();
      await photograph(page, 'pools-stalled');
      await tab(page, 'Nodes');
      await shows(region(page, 'zone-b'), '1 failed · 2 waiting');
      await photograph(page, 'nodes');
      await cell('node-1: Drifted').click();
      await shows(region(page, 'Drift'), '/etc/app/app.conf');
      await page.goBack();
      await cell('node-4: Failed').click();
      await shows(region(page, 'Last error'), MARKED_PATH);
      await hasNoMarkup();
      await photograph(page, 'node-failed');
    });

    it('compares any two configs, with the source and cost of each change, and no hash', async () => {
      await page.getByRole('link', { name: 'What changes' }).click();
      await shows(region(page, 'Cost'), '3 changes. On each node: drain, reboot.');
      await shows(
        region(page, 'file /etc/app/app.conf'),
        /10-app.*restart app.service.*-workers = 2\s\+workers = 8/,
      );
      await shows(region(page, 'file /etc/logo.bin'), /20-banner.*drain, reboot.*2 bytes \(binary\)/);
      await shows(region(page, `file ${MARKED_PATH}`), '</pre><script>alert(2)</script> +\\u001b[2J\\u202e');
      expect(await page.content()).not.toContain(HASH.slice(-20));
      await hasNoMarkup();
      await photograph(page, 'diff');

      await page.getByRole('button', { name: 'Swap' }).click();
      await shows(region(page, 'file /etc/logo.bin'), /removed.*20-banner/);
    });

    it('keeps the last error of a node that has recovered', async () => {
      rmSync(onHost('node-4', MARKED_PATH), { recursive: true });
      await lab.hostkeel('rollout', 'retry', 'worker');
      await tab(page, 'Pools');
      await shows(region(page, 'Pool worker'), '6 of 6 nodes updated');
      await tab(page, 'Nodes');
      await cell('node-4: Updated').click();
      await shows(region(page, 'Last error'), MARKED_PATH);
    });

    it('shows a build with its log', async () => {
      const base = machineConfig('50-layered', {}, 'layered');
      await lab.apply(
        customPool('layered', { machineConfigSelector: { matchLabels: base.metadata.labels } }),
        { ...base, spec: { ...base.spec, osImageURL: await pushBaseImage(registry) } },
        legacySecret('login', registry.dockerConfig().auths),
        osConfig('layered', {
          baseImagePullSecret: { name: 'login' },
          renderedImagePushSecret: { name: 'login' },
          renderedImagePushSpec: `${registry.host}/os/layered:latest`,
          containerFile: [{ content: finalStage(`RUN echo '${MARKUP}' $((6 * 7)) && false`) }],
        }),
      );
      await tab(page, 'Builds');
      await shows(page.getByRole('row'), /^layered.*Failed/, 150_000);
      await photograph(page, 'builds');
      await page.getByRole('table').getByRole('link').click();
      await shows(page.getByRole('log'), `${MARKUP} 42`);
      await hasNoMarkup();
      await photograph(page, 'build');
    });

    it('shows a modified SCC with its fields', async () => {
      await tab(page, 'SCCs');
      await lab.apply({
        apiVersion: 'hostkeel.dev/v1alpha1',
        kind: 'SCCBaseline',
        metadata: { name: 'platform' },
        spec: { manifests: [scc({}, 'restricted'), scc({}, 'builder')] },
      });
      await shows(region(page, 'Baseline platform'), '2 as declared');
      await lab.kube.patch(Sccs, { name: 'restricted' }, { allowHostNetwork: true });
      await shows(region(page, 'SCC restricted'), /Modified.*allowHostNetworkfalsetrue/);
      await photograph(page, 'sccs');
    });
  },
);
