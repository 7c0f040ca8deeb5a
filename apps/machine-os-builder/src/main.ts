import { ControllerService, controllerSettings } from '@hostkeel/controller';
import { type BuiltInModules, loadPlugins } from '@hostkeel/plugin-api';
import { address, existingPath, pluginsSetting, runService } from '@hostkeel/service';
import * as z from 'zod';
import { buildController } from './build-controller.js';
import { Builders } from './builders.js';
import { watchCaches } from './caches.js';
import { Canonicalizer } from './canonicalizer.js';
import { buildMetrics } from './metrics.js';

const BUILT_IN: BuiltInModules = new Map([
  ['@hostkeel/plugin-builder-job', () => import('@hostkeel/plugin-builder-job')],
]);

runService({
  name: 'machine-os-builder',
  settings: controllerSettings.extend({
    canonicalizerAddress: address.describe('The host:port of secret-canonicalizer.'),
    caFile: existingPath.describe('The PEM authority behind its certificate.'),
    tlsServerName: z.string().optional().describe('The name in that certificate, if it is not the address.'),
    tokenFile: existingPath.describe('A token of this service account, with the audience "hostkeel".'),
    keepBuilds: z.coerce
      .number<string>()
      .int()
      .min(1)
      .default(3)
      .describe('How many of the newest builds of each MachineOSConfig stay, besides those in use.'),
    plugins: pluginsSetting([...BUILT_IN.keys()]),
  }),
  async start(context) {
    const { settings, signal } = context;
    const plugins = await loadPlugins(settings.plugins, BUILT_IN);
    const service = new ControllerService(context);
    const { kube, log, events } = service;
    const caches = watchCaches(service);
    buildMetrics(context.metrics, caches);
    await service.start([
      buildController({
        kube,
        log,
        caches,
        builders: new Builders(plugins.builders, kube, signal),
        canonicalizer: new Canonicalizer(settings.canonicalizerAddress, settings),
        events,
        keepBuilds: settings.keepBuilds,
      }),
    ]);
  },
});
