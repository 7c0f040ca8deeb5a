import { ConfigAnnotation, Label, type MachineConfig, type MachineConfigSpec } from '@hostkeel/api';
import type { Extras } from '@hostkeel/host-model';
import {
  checkEach,
  closest,
  type Config,
  type Entry,
  error,
  type FieldPath,
  type Finding,
  hasErrors,
  homesIn,
  parseConfig,
  quote,
  readShape,
  type Schemes,
  type Shape,
  shape,
  SPEC_3,
  warning,
} from '@hostkeel/ignition';
import { checkSources } from './check-sources.js';
import { readAdditions, variantPath } from './extras/read.js';
import { ADDITIONS_PATH, type When } from './extras/schema.js';
import type { ConfigFinding } from './findings.js';
import { asksToKeep, checkOnDelete } from './keep/on-delete.js';

const { flag, list, mapping, object, text } = shape;

const SPEC = object({
  config: mapping,
  osImageURL: text,
  baseOSExtensionsContainerImage: text,
  kernelArguments: list(text),
  extensions: list(text),
  fips: flag,
  kernelType: text,
  hostkeel: mapping,
} satisfies Record<keyof MachineConfigSpec, Shape>);
const MACHINE_CONFIG = object({
  apiVersion: text,
  kind: text,
  metadata: mapping,
  spec: SPEC,
  status: mapping,
});

export const CONFIG_PATH = ['spec', 'config'];
const HOMES = [
  ...homesIn(MACHINE_CONFIG, ''),
  ...['name', 'labels', 'annotations'].map((key) => ({ key, under: 'metadata' })),
  ...homesIn(SPEC_3, CONFIG_PATH.join('.')),
];

const KERNEL_TYPES = ['default', 'realtime', '64k-pages'];
const EXTENSIONS = 'ipsec kerberos kernel-devel sandboxed-containers sysstat two-node-ha usbguard'.split(' ');

export type Spec = shape.ValueOf<typeof SPEC>;

/** One valid MachineConfig, or one of its variants, ready to merge. */
export interface Input {
  name: string;
  /** Written by a controller, so that its images are not an administrator's choice. */
  generated: boolean;
  /** Its entries are to stay on the hosts when it goes. */
  keep: boolean;
  /** Only a variant has it. */
  when?: When;
  spec: Spec;
  specAt: FieldPath;
  config: Config;
  entries: Entry[];
  extras: Extras;
  extrasAt: FieldPath;
}

export interface Reading {
  /** Absent, and without variants, if any finding is an error. */
  input?: Input;
  variants: Input[];
  findings: ConfigFinding[];
}

/** Validates one MachineConfig on its own. Only its metadata is trusted to have the declared type. */
export function readInput(machineConfig: MachineConfig, schemes?: Schemes): Reading {
  const { name, annotations } = machineConfig.metadata;
  const { value, findings: misfits } = readShape(MACHINE_CONFIG, machineConfig, [], { homes: HOMES });
  const whole = value?.spec ?? {};
  const { additions, findings: unfit } = readAdditions(whole.hostkeel);
  let found = [...misfits, ...checkOnDelete(annotations, whole), ...unfit];
  const generated = annotations?.[ConfigAnnotation.generatedBy] !== undefined;

  function part(spec: Spec, specAt: FieldPath, stated: Extras, extrasAt: FieldPath): Input {
    const extras = {
      ...stated,
      ...(stated.actions && { actions: stated.actions.map((rule) => ({ by: name, ...rule })) }),
    };
    const {
      config = {},
      entries,
      findings,
    } = parseConfig(spec.config, [...specAt, 'config'], HOMES, schemes);
    found = found.concat(checkOsFields(spec, specAt, generated), findings, checkSources(name, entries));
    return {
      name,
      generated,
      keep: asksToKeep(annotations),
      spec,
      specAt,
      config,
      entries,
      extras,
      extrasAt,
    };
  }

  const { variants: given = [], ...own } = additions;
  const input = part(whole, ['spec'], own, ADDITIONS_PATH);
  const variants = given.map(({ when = {}, config, kernelArguments, extensions, ...extras }, index) => ({
    ...part({ config, kernelArguments, extensions }, variantPath(index), extras, variantPath(index)),
    when,
  }));
  const findings = abridged(found).map((each) => ({ ...each, config: name }));
  return hasErrors(findings) ? { variants: [], findings } : { input, variants, findings };
}

const MAX_FINDINGS = 10_000;

/** Placing and printing a million findings would fill the heap. The one that stands for the rest is as severe. */
function abridged(findings: Finding[]): Finding[] {
  if (findings.length <= MAX_FINDINGS) return findings;
  const rest = findings.slice(MAX_FINDINGS);
  const message = `at least ${rest.length} more findings are not listed; mend the first ${MAX_FINDINGS}`;
  return [...findings.slice(0, MAX_FINDINGS), (hasErrors(rest) ? error : warning)([], message)];
}

export function checkLabelled({ metadata: { name, labels } }: MachineConfig): ConfigFinding[] {
  if (Object.keys(labels ?? {}).length > 0) return [];
  const message = `there are no labels to choose a pool by; add "${Label.role}: worker" or another role`;
  return [{ ...error(['metadata', 'labels'], message), config: name }];
}

function checkOsFields(
  { kernelType, kernelArguments, extensions }: Spec,
  at: FieldPath,
  generated: boolean,
): Finding[] {
  const findings = [
    ...checkEach(kernelArguments, [...at, 'kernelArguments'], checkKernelArgument),
    // A generator that names a package means one.
    ...checkEach(extensions, [...at, 'extensions'], checkExtension).filter(
      ({ severity }) => severity === 'error' || !generated,
    ),
  ];
  if (!kernelType || KERNEL_TYPES.includes(kernelType)) return findings;
  const message = `${quote(kernelType)} is no kernel type; use one of ${KERNEL_TYPES.join(', ')}`;
  return [...findings, error([...at, 'kernelType'], message)];
}

function checkKernelArgument(argument: string, at: FieldPath): Finding[] {
  if (argument.split('"').length % 2 === 1) return [];
  return [warning(at, 'an unclosed double quote swallows the arguments after it; close it')];
}

function checkExtension(name: string, at: FieldPath): Finding[] {
  if (name === '' || EXTENSIONS.includes(name)) return [];
  if (/^-|[\s\p{Cc}]/u.test(name))
    return [error(at, `${quote(name)} cannot name a package; give one name per entry`)];
  const meant = closest(name, EXTENSIONS);
  const mend = meant ? `did you mean "${meant}"?` : 'check that the nodes have a repository with it';
  return [warning(at, `${quote(name)} is no built-in extension, so it is taken as a package; ${mend}`)];
}
