// A browser runs this library, so it imports nothing.
export * from './details.js';
export * from './rows.js';
