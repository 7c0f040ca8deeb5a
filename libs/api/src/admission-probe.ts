import { typeMeta } from './resource.js';
import { type MachineConfig, MachineConfigs } from './resources/machine-config.js';

const WEBHOOK_NAME = 'admission.hostkeel.dev';

/** For a dry run: the API server takes it, and the webhook refuses it. With no labels, it is in no pool. */
export const ADMISSION_PROBE: MachineConfig = {
  ...typeMeta(MachineConfigs),
  metadata: { name: 'hostkeel-admission-probe' },
  spec: { kernelType: 'none' },
};

/** Whether the API server's message passes on a refusal by Hostkeel's webhook. */
export function isAdmissionRefusal(message: string): boolean {
  return message.includes(WEBHOOK_NAME) && message.includes('denied the request');
}
