import type { Measure } from '../figure.js';

/** In the order of the results. One that is `onRequest` takes too long to run with the rest. */
export const MEASURES: readonly { name: string; measure: Measure; onRequest?: boolean }[] = [];
