import { hidePasswords, plural } from '@hostkeel/host-model';
import {
  inlineContents,
  isObjectUrl,
  isSecretUrl,
  parseObjectUrl,
  type Resource,
  schemeOf,
} from '@hostkeel/ignition';
import { decodeTemplateUrl, fillTemplate, isTemplateUrl, placeholdersIn, valueOf } from '@hostkeel/template';
import type { ChosenNode } from '../node/choose-node.js';
import { whyNotShown } from '../plan/showable.js';

/** Either `text`, or `notShown` with the reason. */
export interface Contents {
  text?: string;
  notShown?: string;
  bytes?: number;
  /** The text still has its placeholders, for lack of a node to fill them from. */
  template?: boolean;
}

export function shown(path: string, bytes: Buffer): Contents {
  const notShown = whyNotShown(path, bytes);
  return { bytes: bytes.length, ...(notShown ? { notShown } : { text: hidePasswords(bytes.toString()) }) };
}

/** Nothing is fetched, and no Secret is read. */
export function contentsOf(path: string, parts: readonly Resource[], node: ChosenNode): Contents {
  const read = parts.map((part) => readPart(part, node));
  const pieces = read.flatMap(({ bytes }) => bytes ?? []);
  if (pieces.length < parts.length) {
    const secret = parts.some(({ source = '' }) => isSecretUrl(source));
    const from = parts.map(describePart).join(', then ');
    return { notShown: `${from}; ${secret ? 'never shown' : 'not fetched'}` };
  }
  return { ...shown(path, Buffer.concat(pieces)), ...(read.some(({ open }) => open) && { template: true }) };
}

function readPart(part: Resource, { described, view }: ChosenNode): { bytes?: Buffer; open?: boolean } {
  const { source = '' } = part;
  if (!isTemplateUrl(source)) return { bytes: inlineContents(part) };
  const text = decodeTemplateUrl(source);
  const known = described && placeholdersIn(text).every((each) => valueOf(each, view) !== undefined);
  return { bytes: Buffer.from(known ? fillTemplate(text, view) : text), open: !known };
}

/** Says where bytes come from, without any of them. A URL's login and query may be credentials. */
export function describePart(part: Resource): string {
  const { source = '' } = part;
  const inline = inlineContents(part);
  if (inline) return plural(inline.length, 'byte');
  if (isTemplateUrl(source)) return 'a template';
  if (isObjectUrl(source)) {
    const { name, key } = parseObjectUrl(source);
    return `key ${key} of ${isSecretUrl(source) ? 'Secret' : 'ConfigMap'} ${name}`;
  }
  if (!source.startsWith('https:') || !URL.canParse(source)) return `a ${schemeOf(source) ?? ''}: source`;
  const { origin, pathname } = new URL(source);
  return origin + pathname;
}
