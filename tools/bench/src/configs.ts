import { randomBytes } from 'node:crypto';
import { Label, type MachineConfig, MachineConfigs, typeMeta } from '@hostkeel/api';
import { DIRECTORY } from './fleet/testbed.js';

export interface InlineFile {
  path: string;
  mode: number;
  contents: { source: string };
}

/** Each holds 1 KiB of text that no other file has. */
export function randomFiles(directory: string, count: number): InlineFile[] {
  return Array.from({ length: count }, (_, index) => ({
    path: `${DIRECTORY}/${directory}/${index}.conf`,
    mode: 0o644,
    contents: { source: `data:;base64,${btoa(randomBytes(512).toString('hex'))}` },
  }));
}

export function configOf(name: string, files: InlineFile[]): MachineConfig {
  return {
    ...typeMeta(MachineConfigs),
    metadata: { name, labels: { [Label.role]: 'worker' } },
    spec: { config: { ignition: { version: '3.5.0' }, storage: { files } } },
  };
}
