export { FILE_TOO_LARGE, inlineContents, MAX_FILE_BYTES, schemeOf, unpack } from './contents.js';
export * from './data-url.js';
export * from './entries.js';
export * from './findings.js';
export * from './group-by.js';
export * from './merge/merge.js';
export * from './object-url.js';
export * from './nested.js';
export * from './parse.js';
export * from './schema/read.js';
export * as shape from './schema/shape.js';
export { isRecord, type Shape } from './schema/shape.js';
export type {
  Config,
  Directory,
  File,
  Group,
  Link,
  Owner,
  Resource,
  Storage,
  Unit,
  User,
} from './schema/spec3.js';
export { SPEC_3 } from './schema/spec3.js';
export { closest, type Home, homesIn } from './schema/suggest.js';
export * from './ssh-keys.js';
export * from './validate/layout.js';
export {
  checkAbsolute,
  cleanPath,
  coversOwnPath,
  isOwnPath,
  refuseOwnPath,
  UNIT_DIRECTORY,
} from './validate/paths.js';
export { checkMode, octal } from './validate/mode.js';
export { checkContents } from './validate/resource.js';
export { type Version, VERSIONS } from './version.js';
