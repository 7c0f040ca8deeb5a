import {
  CUSTOM_RESOURCES,
  MachineConfigPools,
  MachineConfigurations,
  type Resource,
  typeMeta,
} from '@hostkeel/api';
import { error, type Finding, isRecord } from '@hostkeel/ignition';
import {
  isRolloutPolicy,
  readConfiguration,
  readMetadata,
  readPool,
  readRolloutPolicy,
} from '@hostkeel/lint';
import type { Document } from '../diagnostics.js';
import { generatorKinds } from './generator-kinds.js';
import { claimName, isOfType } from './identity.js';
import type { Inputs } from './inputs.js';
import { checkType } from './recognise.js';

/** Adds an object that is no MachineConfig. */
export function addOther(inputs: Inputs, document: Document): readonly Finding[] {
  const { object } = document;
  const kinds = generatorKinds(inputs.registry);
  const mistyped = checkType(object, kinds);
  if (mistyped) return [mistyped];
  if (object.kind === MachineConfigPools.kind) return addPool(inputs, document);
  inputs.others.push(document);
  const isPolicy = object.kind === MachineConfigurations.kind || isRolloutPolicy(object);
  const resource = kinds.find((each) => isOfType(object, each));
  return [
    ...(isPolicy ? addPolicy(inputs, document) : []),
    ...(resource ? addGeneratorObject(inputs, document, resource) : []),
  ];
}

function addPool(inputs: Inputs, document: Document): Finding[] {
  const { object } = document;
  const { metadata, findings } = readMetadata(object.metadata);
  if (!metadata || !claimName(inputs, document, MachineConfigPools.kind, metadata.name)) return findings;
  const { pool, findings: problems } = readPool(metadata, object.spec);
  inputs.pools.push(pool);
  return [...findings, ...problems];
}

function addPolicy(inputs: Inputs, document: Document): Finding[] {
  const { object } = document;
  const { metadata, findings } = readMetadata(object.metadata);
  if (!metadata || !claimName(inputs, document, String(object.kind), metadata.name)) return findings;
  if (isRolloutPolicy(object)) {
    const { policy, findings: problems } = readRolloutPolicy(metadata, object);
    if (policy) inputs.rolloutPolicies.push(policy);
    return [...findings, ...problems];
  }
  const { configuration, findings: problems } = readConfiguration(metadata, object);
  inputs.configuration = configuration;
  return [...findings, ...problems];
}

function addGeneratorObject(inputs: Inputs, document: Document, resource: Resource): Finding[] {
  const { object } = document;
  const { metadata, findings } = readMetadata(object.metadata);
  if (!metadata) return findings;
  const { namespace } = object.metadata as { namespace?: unknown };
  // Hostkeel's own kinds have no namespace, and an API server drops the one that kustomize adds.
  const scope =
    !CUSTOM_RESOURCES.some(({ kind }) => kind === resource.kind) && typeof namespace === 'string'
      ? { namespace }
      : undefined;
  const name = scope ? `${scope.namespace}/${metadata.name}` : metadata.name;
  if (!claimName(inputs, document, resource.kind, name)) return findings;
  const spec = object.spec ?? {};
  if (!isRecord(spec)) return [...findings, error(['spec'], 'this must be a mapping; correct it')];
  const typed = { ...typeMeta(resource), metadata: { ...metadata, ...scope }, spec };
  inputs.generatorObjects.push({ resource, object: typed, document });
  return findings;
}
