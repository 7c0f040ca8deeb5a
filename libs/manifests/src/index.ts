export { MAX_INPUT_BYTES, type Position, type Problem } from './problem.js';
export * from './read.js';
export * from './read-schema.js';
export { unknownFields } from './unknown-fields.js';
export type { Load } from './weight.js';
export * from './write.js';
