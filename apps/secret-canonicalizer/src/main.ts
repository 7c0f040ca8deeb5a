import { BUILDS_NAMESPACE, subdomain } from '@hostkeel/api';
import { SecretServiceService } from '@hostkeel/contracts';
import { CentralService, centralSettings } from '@hostkeel/controller';
import { json, runService, serviceAccounts } from '@hostkeel/service';
import * as z from 'zod';
import { secretHandlers } from './handlers.js';
import { secretController } from './secret-controller.js';

runService({
  name: 'secret-canonicalizer',
  settings: centralSettings.extend({
    secretNamespaces: json(z.array(subdomain).min(1))
      .default([BUILDS_NAMESPACE])
      .describe('The namespaces whose registry secrets it serves, as a JSON list.'),
  }),
  async start(context) {
    const { secretNamespaces } = context.settings;
    const service = new CentralService(context, serviceAccounts('machine-os-builder'));
    service.grpc.addService(SecretServiceService, secretHandlers(service, secretNamespaces));
    await service.start([secretController(service, secretNamespaces)]);
  },
});
