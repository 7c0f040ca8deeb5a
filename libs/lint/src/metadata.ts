import { Label, type Labels, type ObjectMeta, selectorProblem, subdomain } from '@hostkeel/api';
import { error, type FieldPath, type Finding, quote, readShape, shape } from '@hostkeel/ignition';

const { integer, list, mapping, object, text } = shape;

const METADATA = object({
  name: text,
  labels: mapping,
  annotations: mapping,
  namespace: text,
  generateName: text,
  uid: text,
  resourceVersion: text,
  selfLink: text,
  generation: integer,
  creationTimestamp: text,
  deletionTimestamp: text,
  deletionGracePeriodSeconds: integer,
  ownerReferences: list(mapping),
  finalizers: list(text),
  managedFields: list(mapping),
});

/** The checks that an API server would make. Without a name there is no metadata to go on with. */
export function readMetadata(input: unknown): { metadata?: ObjectMeta; findings: Finding[] } {
  const at = ['metadata'];
  const { value: { name, labels, annotations } = {}, findings } = readShape(METADATA, input, at);
  const maps = {
    ...(labels && { labels: readTextMap(labels, [...at, 'labels'], findings) }),
    ...(annotations && { annotations: readTextMap(annotations, [...at, 'annotations'], findings) }),
  };
  findings.push(...checkRole(maps.labels?.[Label.role] ?? ''));
  if (!name) {
    const explained = findings.some(
      ({ severity, path }) => severity === 'error' && (path[1] ?? 'name') === 'name',
    );
    return {
      findings: explained ? findings : [...findings, error([...at, 'name'], 'the name is missing; add one')],
    };
  }
  if (!subdomain.safeParse(name).success) {
    const message = `${quote(name)} cannot name an object; use up to 253 lower-case letters, digits, "-" and "."`;
    findings.push(error([...at, 'name'], message));
  }
  return { metadata: { name, ...maps }, findings };
}

function checkRole(role: string): Finding[] {
  if (!selectorProblem({ matchLabels: { [Label.role]: role } })) return [];
  const message = `${quote(role)} cannot be a label's value; give one role, such as worker`;
  return [error(['metadata', 'labels', Label.role], message)];
}

function readTextMap(input: Record<string, unknown>, at: FieldPath, findings: Finding[]): Labels {
  return Object.fromEntries(
    Object.entries(input).map(([key, entry]) => {
      const { value = '', findings: problems } = readShape(text, entry, [...at, key]);
      findings.push(...problems);
      return [key, value];
    }),
  );
}
