import { execFile } from 'node:child_process';
import { mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { findPrograms, KUBERNETES, workspacePath } from '@hostkeel/programs';
import { type ApiServer, type ApiServerOptions, launchApiServer } from './api-server.js';
import { flags } from './flags.js';
import type { Layout } from './layout.js';
import { cleanEnvironment, type ClusterProcess } from './managed-process.js';
import { launchPodSupport } from './pods.js';
import { Supervisor } from './supervisor.js';

/** Runs kubectl as the administrator and returns its output. A failure rejects with kubectl's message. */
export type Kubectl = (args: string[], input?: string) => Promise<string>;

export interface ControlPlane {
  /** The path of the administrator's kubeconfig. */
  kubeconfig: string;
  kubectl: Kubectl;
  process: (name: string) => ClusterProcess;
  stop: () => Promise<void>;
}

/** etcd and kube-apiserver, serving Hostkeel's CRDs. `pods` adds the controllers, the scheduler and the simulator. */
export function startControlPlane(dir: string, { pods = false } = {}): Promise<ControlPlane> {
  return new Supervisor(dir).allOrNothing(async (supervisor) => {
    const { controlPlane, api } = await launchControlPlane(supervisor);
    if (pods)
      await Promise.all([launchControllerManager(supervisor, api), launchPodSupport(supervisor, api)]);
    return controlPlane;
  });
}

export async function launchControlPlane(
  supervisor: Supervisor,
  options?: ApiServerOptions,
): Promise<{ controlPlane: ControlPlane; api: ApiServer }> {
  const { layout } = supervisor;
  const programs = findPrograms(KUBERNETES);
  const api = await launchApiServer(supervisor, programs['kube-apiserver'], options);
  writeFileSync(layout.kubeconfig, api.kubeconfig(), { mode: 0o600 });
  mkdirSync(dirname(layout.kubectl), { recursive: true });
  rmSync(layout.kubectl, { force: true });
  symlinkSync(programs.kubectl, layout.kubectl);

  const kubectl = kubectlFor(layout);
  const crds = workspacePath('deploy/chart/crds');
  const created = await kubectl(['apply', '--server-side', '--output=name', '--filename', crds]);
  const kinds = created.trim().replace(/^.*\//gm, '').split('\n');
  // Discovery follows a moment after "Established", so ask for the kinds themselves.
  await supervisor
    .process('kube-apiserver')
    .waitUntil('the CRDs are served', () => kubectl(['get', kinds.join(',')]));

  const controlPlane: ControlPlane = {
    kubeconfig: layout.kubeconfig,
    kubectl,
    process: (name) => supervisor.process(name),
    stop: () => supervisor.stop(),
  };
  return { controlPlane, api };
}

/** Start it after the CRDs exist: its garbage collector takes 40 seconds to notice a later one. */
export async function launchControllerManager(supervisor: Supervisor, api: ApiServer): Promise<void> {
  const { layout } = supervisor;
  await supervisor.start({
    name: 'kube-controller-manager',
    program: findPrograms(KUBERNETES)['kube-controller-manager'],
    args: flags({
      kubeconfig: layout.kubeconfig,
      'secure-port': 0,
      'leader-elect': false,
      'root-ca-file': api.caFile,
      'service-account-private-key-file': api.signingKeyFile,
      // With no kubelet to renew their leases, it would mark every node as lost.
      controllers: '*,-node-lifecycle-controller',
      // It creates this directory, by default under /usr.
      'flex-volume-plugin-dir': layout.state('volume-plugins'),
    }),
    probe: () => api.call('/api/v1/namespaces/default/serviceaccounts/default'),
  });
}

function kubectlFor(layout: Layout): Kubectl {
  const env = { ...cleanEnvironment(), KUBECONFIG: layout.kubeconfig, KUBECACHEDIR: layout.state('kubectl') };
  return (args, input) =>
    new Promise((resolve, reject) => {
      const child = execFile(layout.kubectl, args, { env, maxBuffer: Infinity }, (error, stdout, stderr) => {
        if (error) reject(new Error(`kubectl ${args.join(' ')}: ${stderr.trim() || error.message}`));
        else resolve(stdout);
      });
      // If kubectl exits without reading its input, its own message says more than the broken pipe.
      child.stdin?.on('error', () => undefined).end(input);
    });
}
