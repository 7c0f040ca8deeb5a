import {
  CONTROLLER_CONFIG_NAME,
  ControllerConfigs,
  type MachineConfig,
  MachineConfigs,
  typeMeta,
} from '@hostkeel/api';
import { error, type Finding } from '@hostkeel/ignition';
import { isOfKind } from './generator-request.js';
import type { Generator, GeneratorInput, GeneratorPool } from './generator.js';
import { keyOf, kindName, mayReplace, nameTaken, withOwner } from './ownership.js';
import { runGenerator } from './run-generator.js';

export interface GeneratedFrom {
  /** The very object that was given, or the ControllerConfig that was supplied. */
  object: GeneratorInput;
  /** Marked with their owner, as in a cluster. A generator that found an error adds none. */
  configs: MachineConfig[];
  /** Paths start at the object. */
  findings: Finding[];
}

export interface AllGenerated {
  configs: MachineConfig[];
  /** One for each object of a kind that has a generator. */
  inputs: GeneratedFrom[];
}

/**
 * What config-renderer would generate from these objects. They may be of any kind. A MachineConfig among them
 * keeps its name, unless it is an earlier output of the same object: the caller then replaces it by name.
 * `generatorPools` gives the pools.
 */
export function generateAll(
  generators: Iterable<Generator>,
  objects: readonly GeneratorInput[],
  pools: readonly GeneratorPool[],
): AllGenerated {
  const loaded = [...generators];
  const related = objects.some((object) => isOfKind(object, ControllerConfigs))
    ? objects
    : [...objects, { ...typeMeta(ControllerConfigs), metadata: { name: CONTROLLER_CONFIG_NAME }, spec: {} }];
  const holders = new Map(
    objects.filter((each) => isOfKind(each, MachineConfigs)).map(({ metadata }) => [metadata.name, metadata]),
  );
  const inputs = related.flatMap((object) => {
    const own = loaded.filter(({ input }) => isOfKind(object, input.resource));
    const result: GeneratedFrom = { object, configs: [], findings: [] };
    for (const generator of own) {
      const { configs = [], findings } = runGenerator(generator, object, { pools, related });
      const kind = kindName(generator.input.resource);
      const owner = { generator: generator.name, kind, key: keyOf(object.metadata) };
      for (const finding of findings) result.findings.push(finding);
      for (const config of configs.map((each) => withOwner(each, owner))) {
        const { name } = config.metadata;
        const holder = holders.get(name);
        if (holder && !mayReplace(holder, owner)) {
          result.findings.push(error(['metadata', 'name'], nameTaken(holder)));
          continue;
        }
        holders.set(name, config.metadata);
        result.configs.push(config);
      }
    }
    return own.length > 0 ? [result] : [];
  });
  return { configs: inputs.flatMap(({ configs }) => configs), inputs };
}
