import {
  IMAGE_REFERENCE,
  IMAGE_REFERENCE_FORM,
  MACHINE_CONFIG_GROUP,
  type MachineOSConfig,
  MachineOSConfigs,
  machineOSConfigSpec,
} from '@hostkeel/api';
import { checkOSConfig } from '@hostkeel/image';
import { error, type FieldPath, type Finding, quote } from '@hostkeel/ignition';
import { unknownFields } from '@hostkeel/manifests';
import type { z } from 'zod';
import { readMetadata } from './metadata.js';
import { withoutNulls } from './policies.js';

const { kind, version, alsoServed = [] } = MachineOSConfigs;
const API_VERSIONS = [version, ...alsoServed].map((each) => `${MACHINE_CONFIG_GROUP}/${each}`);

export function readOSConfig(object: Record<string, unknown>): {
  config?: MachineOSConfig;
  findings: Finding[];
} {
  const { metadata, findings } = readMetadata(object.metadata);
  if (!API_VERSIONS.includes(String(object.apiVersion))) {
    const message = `this is not the apiVersion of a ${kind}; write ${API_VERSIONS.join(' or ')}`;
    findings.push(error(['apiVersion'], message));
  }
  const given = withoutNulls(object.spec);
  const { data: spec, error: failure } = machineOSConfigSpec.safeParse(given, { reportInput: true });
  findings.push(
    ...unknownFields(machineOSConfigSpec, given, ['spec']),
    ...(failure?.issues ?? []).map((issue) => error(['spec', ...(issue.path as FieldPath)], explain(issue))),
  );
  if (!metadata || !spec) return { findings };
  const config = { metadata, spec };
  return { config, findings: [...findings, ...checkOSConfig(config)] };
}

function explain(issue: z.core.$ZodIssue): string {
  if (issue.input === undefined) return 'this is missing; add it';
  if (issue.code !== 'invalid_format') return `${issue.message}; correct it`;
  return issue.pattern === String(IMAGE_REFERENCE)
    ? `${quote(issue.input)} is not an image reference; ${IMAGE_REFERENCE_FORM}`
    : `${quote(issue.input)} cannot name an object; use lower-case letters, digits, "-" and "."`;
}
