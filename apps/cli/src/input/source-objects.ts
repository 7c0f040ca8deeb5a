import { NAMESPACE } from '@hostkeel/api';
import { dictionary } from '@hostkeel/host-model';
import { isRecord } from '@hostkeel/ignition';
import {
  MissingObjectError,
  type ObjectKind,
  type SourceObject,
  sourceObjectOf,
  type SourceObjects,
} from '@hostkeel/plugin-api';
import * as z from 'zod';
import type { Document } from '../diagnostics.js';
import type { Inputs } from './inputs.js';

const absentIfNull = <T extends z.ZodType>(type: T): z.ZodType<z.output<T> | undefined> =>
  type.nullish().transform((value) => value ?? undefined);
const texts = absentIfNull(dictionary(z.string()));
const encoded = absentIfNull(
  dictionary(
    z.string().refine((text) => z.base64().safeParse(text.replace(/\s/g, '')).success, 'not base64'),
  ),
);
const metadata = z.object({ name: z.string(), labels: texts });
const SCHEMAS = {
  Secret: z.object({ metadata, data: encoded, stringData: texts }),
  ConfigMap: z.object({ metadata, data: texts, binaryData: encoded }),
};

/** The Secrets and ConfigMaps among the inputs. Of several sides, the first that has one gives it. */
export function objectsAmong(...sides: readonly Inputs[]): SourceObjects {
  const find = async (kind: ObjectKind, name: string): Promise<SourceObject | undefined> => {
    const named = sides.map(({ others }) => others.filter((each) => isNamed(each, kind, name)));
    const [document, second] = named.map((all) => all.filter(isOurs)).find((all) => all.length > 0) ?? [];
    if (second) throw new Error(`the input has two ${kind}s named ${name}; remove one`);
    if (!document && named.flat().length > 0)
      throw new MissingObjectError(`the ${kind} ${name} is in another namespace; put it in ${NAMESPACE}`);
    return Promise.resolve(document && read(kind, name, document));
  };
  return {
    where: 'among the inputs',
    secret: (name) => find('Secret', name),
    configMap: (name) => find('ConfigMap', name),
  };
}

export function isNamed({ object }: Document, kind: ObjectKind, name: string): boolean {
  return object.kind === kind && isRecord(object.metadata) && object.metadata.name === name;
}

function isOurs({ object }: Document): boolean {
  return isRecord(object.metadata) && (object.metadata.namespace ?? NAMESPACE) === NAMESPACE;
}

/** An error names the field, and never quotes its value. */
function read(kind: ObjectKind, name: string, document: Document): SourceObject {
  const { data, error } = SCHEMAS[kind].safeParse(document.object);
  if (data) return sourceObjectOf(kind, data);
  const { path = [], message = '' } = error.issues[0] ?? {};
  const { line, column } = document.locate(path.map(String));
  throw new Error(
    `the ${kind} ${name} has a bad ${path.join('.')} at ${document.file}:${line}:${column} (${message}); correct it`,
  );
}
