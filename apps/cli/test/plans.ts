import { directoryOf, hostkeel, manifest } from './cli.js';

export const plan = (old: string, now: string, ...args: string[]) =>
  hostkeel(['plan', '-f', '-', '--from', directoryOf({ 'old.yaml': old }), ...args], now);

export const hostConfig = (spec: object, name = 'app') =>
  manifest({ apiVersion: 'hostkeel.dev/v1alpha1', kind: 'HostConfig', metadata: { name }, spec });
