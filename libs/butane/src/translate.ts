import { posix } from 'node:path';
import { Label, type MachineConfig, MachineConfigs, typeMeta } from '@hostkeel/api';
import { error, type FieldPath, type Finding, hasErrors, homesIn, readShape } from '@hostkeel/ignition';
import { Desugarer } from './desugar.js';
import { butaneName, refuseSugar, SHAPES } from './schema.js';
import { readDialect, type Variant } from './versions.js';

export interface ButaneOptions {
  /** The file's name or path. Its base name, less the extension, names an `fcos` config. */
  name: string;
  /** The bytes at a clean relative path inside the files directory. It throws an Error that says why not. */
  readLocal: (path: string) => Uint8Array;
}

export interface Translation {
  /** Absent if any finding is an error. It has yet to be validated, like any other MachineConfig. */
  config?: MachineConfig;
  /** Their paths are in the Butane file. */
  findings: Finding[];
  /** Where in the Butane file a field of `config` comes from. */
  sourcePath: (path: FieldPath) => FieldPath;
}

/** A whole file with its sugar resolved, and Ignition's names for the fields that Ignition has. */
interface Converted {
  variant: string;
  version: string;
  metadata?: Partial<MachineConfig['metadata']>;
  ignition?: object;
  openshift?: { kernelArguments?: string[]; kernel_type?: string; extensions?: string[]; fips?: boolean };
  kernelArguments?: { shouldExist?: string[]; shouldNotExist?: string[] };
}

export function isButane(object: Record<string, unknown>): boolean {
  return object.kind === undefined && object.variant !== undefined;
}

export function translateButane(object: Record<string, unknown>, options: ButaneOptions): Translation {
  const dialect = readDialect(object);
  if ('severity' in dialect) return { findings: [dialect], sourcePath: (path) => path };
  const shape = SHAPES[dialect.variant];
  const { value, findings } = readShape(shape, object, [], {
    explain: (path) => refuseSugar(dialect.variant, path),
    homes: homesIn(shape, ''),
  });
  const desugarer = new Desugarer(dialect, options.readLocal);
  const converted = desugarer.convert(shape, value, []) as Converted;
  const sourcePath = (path: FieldPath): FieldPath => {
    const plain = pathInButane(path, dialect.variant);
    return desugarer.origins.get(JSON.stringify(plain)) ?? plain;
  };
  for (const finding of desugarer.findings) findings.push(finding);
  // A field of the wrong type reads as absent, and is reported already.
  if (!hasErrors(findings)) findings.push(...checkVariant(converted));
  if (hasErrors(findings)) return { findings, sourcePath };

  const { variant, version, metadata, openshift = {}, kernelArguments, ...sections } = converted;
  const { kernel_type: kernelType, ...osFields } = openshift;
  const config = {
    ...typeMeta(MachineConfigs),
    metadata: { name: nameFrom(options.name), labels: { [Label.role]: 'worker' }, ...metadata },
    spec: {
      config: { ...sections, ignition: { ...sections.ignition, version: dialect.ignition } },
      ...osFields,
      ...(kernelType !== undefined && { kernelType }),
      ...(kernelArguments?.shouldExist && { kernelArguments: kernelArguments.shouldExist }),
    },
  };
  return { config, findings, sourcePath };
}

function checkVariant({ variant, metadata, kernelArguments }: Converted): Finding[] {
  if (variant === 'fcos') {
    const message =
      '"should_not_exist" is not supported here: a MachineConfig can only add kernel arguments; remove it';
    return kernelArguments?.shouldNotExist ? [error(['kernel_arguments', 'should_not_exist'], message)] : [];
  }
  const role = `the role is missing; add the label "${Label.role}: worker", or another role`;
  return [
    ...(metadata?.name ? [] : [error(['metadata', 'name'], 'the name is missing; add one')]),
    ...(metadata?.labels?.[Label.role] ? [] : [error(['metadata', 'labels'], role)]),
  ];
}

function nameFrom(file: string): string {
  const stem = posix.basename(file).replace(/(\.(bu|butane|fcc|ya?ml|json))+$/i, '');
  const words = stem
    .toLowerCase()
    .slice(0, 253)
    .match(/[a-z\d]+/g);
  return words?.join('-') ?? 'butane';
}

function pathInButane(path: FieldPath, variant: Variant): FieldPath {
  const [top, field, ...rest] = path;
  if (top === 'metadata' && variant === 'openshift') return path;
  if (top !== 'spec' || field === undefined) return [];
  const renamed = (steps: FieldPath): FieldPath =>
    steps.map((step) => (typeof step === 'string' ? butaneName(step) : step));
  if (field === 'config') return rest.join('.') === 'ignition.version' ? ['version'] : renamed(rest);
  return variant === 'fcos'
    ? ['kernel_arguments', 'should_exist', ...rest]
    : renamed(['openshift', field, ...rest]);
}
