export * from './check-object.js';
export * from './metadata.js';
export * from './os-config.js';
export * from './policies.js';
export * from './pool.js';
export * from './rollout.js';
