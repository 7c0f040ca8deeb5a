// A browser runs this library, so it imports nothing.
export * from './details.js';
export * from './feed.js';
export * from './grid.js';
export * from './rows.js';
export * from './time-left.js';
export * from './timeline.js';
export * from './words.js';
