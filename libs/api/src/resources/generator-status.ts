import * as z from 'zod';
import { condition } from '../conditions.js';
import { keyedBy, observedGeneration, STATUS_DEFAULT } from '../meta.js';
import { AGE_COLUMN, conditionColumn, type PrinterColumn } from '../resource.js';

/** The status of every kind that MachineConfigs are generated from. */
export const generatedStatus = z
  .object({ observedGeneration, conditions: z.array(condition).meta(keyedBy('type')) })
  .partial()
  .optional()
  .meta(STATUS_DEFAULT);

export const GENERATED_COLUMNS: PrinterColumn[] = [
  conditionColumn('Ready'),
  { name: 'Message', jsonPath: '.status.conditions[?(@.type=="Ready")].message' },
  AGE_COLUMN,
];
