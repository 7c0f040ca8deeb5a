import { BUDGETS, WIDE_LABEL } from './watcher.js';

const UPSTREAM = 'machineconfiguration.openshift.io';
const app = { matchLabels: { app: 'shop' } };

/** The second pool, the rule that spares a drain, and pods for drains to evict. */
export function scenery(pods: number): object[] {
  return [
    {
      apiVersion: `${UPSTREAM}/v1`,
      kind: 'MachineConfigPool',
      metadata: { name: 'wide' },
      spec: {
        machineConfigSelector: { matchLabels: { [`${UPSTREAM}/role`]: 'worker' } },
        nodeSelector: { matchLabels: { [WIDE_LABEL]: '' } },
        maxUnavailable: BUDGETS.wide,
      },
    },
    {
      apiVersion: 'operator.openshift.io/v1',
      kind: 'MachineConfiguration',
      metadata: { name: 'cluster' },
      spec: {
        nodeDisruptionPolicy: {
          files: [
            { path: '/etc/app', actions: [{ type: 'Restart', restart: { serviceName: 'app.service' } }] },
          ],
        },
      },
    },
    {
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata: { name: 'shop', namespace: 'default' },
      spec: {
        replicas: pods,
        selector: app,
        template: {
          metadata: { labels: app.matchLabels },
          spec: { containers: [{ name: 'shop', image: 'none' }] },
        },
      },
    },
    {
      apiVersion: 'policy/v1',
      kind: 'PodDisruptionBudget',
      metadata: { name: 'shop', namespace: 'default' },
      spec: { selector: app, minAvailable: 1 },
    },
    // It has build-controller scale the builder up, and machine-os-builder report that the pool is missing.
    {
      apiVersion: `${UPSTREAM}/v1`,
      kind: 'MachineOSConfig',
      metadata: { name: 'absent' },
      spec: {
        machineConfigPool: { name: 'absent' },
        imageBuilder: { imageBuilderType: 'Job' },
        renderedImagePushSpec: '127.0.0.1:1/os:latest',
      },
    },
  ];
}

export function machineConfig(contents: ReadonlyMap<string, string>): { metadata: { name: string } } {
  const files = [...contents].map(([path, text]) => ({ path, contents: { source: `data:,${text}` } }));
  const config = {
    metadata: { name: '50-chaos', labels: { [`${UPSTREAM}/role`]: 'worker' } },
    spec: { config: { ignition: { version: '3.5.0' }, storage: { files } } },
  };
  return config;
}
