export { corpusDirectory } from './corpus.js';
export * from './describe-with.js';
export * from './failures.js';
export * from './image-host/index.js';
export * from './scratch.js';
export * from './wait.js';
export { userEnvironment } from './user-environment.js';
