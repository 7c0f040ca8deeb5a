import { join } from 'node:path';
import { NAMESPACE } from '@hostkeel/api';
import { bundlePath, whyNoBuildah, workspacePath } from '@hostkeel/programs';
import { accountToken } from './accounts.js';
import type { Kubectl } from './control-plane.js';
import { launchJobRunner, launchStandIn } from './pods.js';
import {
  accountSettings,
  launchReplicas,
  launchWorker,
  processSettings,
  type Replicas,
  type Wiring,
} from './services.js';

const BUILDER = 'machine-os-builder';

/** The services of image builds. Jobs run only with `pods`, and only where Buildah can. */
export async function launchBuilds(
  wiring: Wiring,
  kubectl: Kubectl,
  { pods, replicas = {} }: { pods?: boolean; replicas?: Replicas },
): Promise<void> {
  const { supervisor, api } = wiring;
  await kubectl(['create', '--filename', workspacePath(`deploy/manifests/hostkeel/${BUILDER}.yaml`)]);
  await Promise.all([
    launchReplicas(wiring, 'secret-canonicalizer', replicas['secret-canonicalizer']).then(([address = '']) =>
      launchBuilder(wiring, address, replicas),
    ),
    launchWorker(wiring, 'build-controller', replicas),
    pods && !whyNoBuildah() && launchJobRunner(supervisor, api),
  ]);
}

/** A runner stands in for the Deployment's pod while that is scaled up. A stated number of replicas always run. */
async function launchBuilder(
  wiring: Wiring,
  canonicalizerAddress: string,
  replicas: Replicas,
): Promise<void> {
  const { supervisor, api, tls } = wiring;
  const { layout } = supervisor;
  const token = await accountToken(api, BUILDER, { audiences: ['hostkeel'] });
  const env = {
    HOSTKEEL_CANONICALIZER_ADDRESS: canonicalizerAddress,
    HOSTKEEL_CA_FILE: tls.caFile,
    HOSTKEEL_TLS_SERVER_NAME: 'localhost',
    HOSTKEEL_TOKEN_FILE: layout.secret(`${BUILDER}.token`, token),
  };
  if (replicas[BUILDER] !== undefined) return launchWorker(wiring, BUILDER, replicas, env);
  const builder = await processSettings(wiring, { ...(await accountSettings(wiring, BUILDER)), ...env });
  const deployment = `/apis/apps/v1/namespaces/${NAMESPACE}/deployments/${BUILDER}`;
  await launchStandIn(supervisor, api, 'builder-runner', 'deployment-runner', {
    args: [deployment, bundlePath(BUILDER), join(layout.logs, `${BUILDER}.log`)],
    ...builder,
  });
}
