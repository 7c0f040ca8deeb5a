import * as z from 'zod';
import { MACHINE_CONFIG_GROUP } from './names.js';
import type { CustomResource } from './resource.js';

type JsonSchema = Record<string, unknown>;

export function crdName({ plural, group }: CustomResource): string {
  return `${plural}.${group}`;
}

export function toCrd(resource: CustomResource): Record<string, unknown> {
  const { group, version, alsoServed = [], kind, plural, shortNames, columns, rules, schema } = resource;
  const root = z.toJSONSchema(schema, {
    target: 'openapi-3.0',
    override: ({ jsonSchema }) => makeStructural(jsonSchema),
  });
  const openAPIV3Schema = {
    ...root,
    properties: {
      apiVersion: { type: 'string' },
      kind: { type: 'string' },
      metadata: { type: 'object' },
      ...root.properties,
    },
    ...(rules && { 'x-kubernetes-validations': rules }),
  };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: {
      name: crdName(resource),
      ...(group === MACHINE_CONFIG_GROUP && { labels: { 'openshift.io/operator-managed': '' } }),
    },
    spec: {
      group,
      scope: 'Cluster',
      names: {
        kind,
        listKind: `${kind}List`,
        plural,
        singular: kind.toLowerCase(),
        ...(shortNames && { shortNames }),
      },
      ...(alsoServed.length > 0 && { conversion: { strategy: 'None' } }),
      versions: [version, ...alsoServed].map((served) => ({
        name: served,
        served: true,
        storage: served === version,
        ...('status' in schema.shape && { subresources: { status: {} } }),
        additionalPrinterColumns: columns.map(({ name, jsonPath, type = 'string', wide }) => ({
          name,
          type,
          jsonPath,
          ...(wide && { priority: 1 }),
        })),
        schema: { openAPIV3Schema },
      })),
    },
  };
}

/** Kubernetes takes only a "structural" subset of OpenAPI, and has its own words for the rest. */
function makeStructural(schema: JsonSchema): void {
  const extra = schema.additionalProperties;
  const takesAnything = typeof extra === 'object' && extra !== null && Object.keys(extra).length === 0;
  if (extra === false || takesAnything) delete schema.additionalProperties;
  if (takesAnything) schema['x-kubernetes-preserve-unknown-fields'] = true;
  if (schema['x-kubernetes-int-or-string']) schema.anyOf = [{ type: 'integer' }, { type: 'string' }];
  if (schema.minimum === Number.MIN_SAFE_INTEGER) delete schema.minimum;
  if (schema.maximum === Number.MAX_SAFE_INTEGER) delete schema.maximum;
}
