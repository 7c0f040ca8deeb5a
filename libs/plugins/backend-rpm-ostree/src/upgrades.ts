import { unlessInterrupted } from '@hostkeel/host-model';
import type { UpgradeBackEnd } from '@hostkeel/plugin-api';
import { readDeployments } from './deployments.js';

export const upgrades: UpgradeBackEnd = {
  async resolve(_request, host) {
    if (!host.has('rpm-ostree') || !(await readDeployments(host).catch(unlessInterrupted(() => undefined))))
      return undefined;
    throw new Error('rpm-ostree upgrades a host only with its OS image; set a newer spec.osImageURL instead');
  },
  wantsReboot: () => Promise.resolve(false),
};
