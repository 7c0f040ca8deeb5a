import type { Measure } from '../figure.js';
import { atRest } from './at-rest.js';
import { firstBytes } from './first-bytes.js';
import { renderCommand, renderInProcess } from './render.js';
import { sccRepair, secretCopy } from './repairs.js';
import { oneAtATime } from './serial.js';
import { soak } from './soak.js';
import { tenthAtATime } from './wide.js';

/** In the order of the results. One that is `onRequest` takes too long to run with the rest. */
export const MEASURES: readonly { name: string; measure: Measure; onRequest?: boolean }[] = [
  // First, since starting a program takes longer once this process is large, which would raise the floor.
  { name: 'command', measure: renderCommand },
  { name: 'first-bytes', measure: firstBytes },
  { name: 'serial', measure: oneAtATime },
  { name: 'wide', measure: tenthAtATime },
  { name: 'render', measure: renderInProcess },
  { name: 'rest', measure: atRest },
  { name: 'scc', measure: sccRepair },
  { name: 'secret', measure: secretCopy },
  { name: 'soak', measure: soak, onRequest: true },
];
