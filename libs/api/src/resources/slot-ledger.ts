import * as z from 'zod';
import { keyedBy, type KubeObject } from '../meta.js';
import { HOSTKEEL_GROUP } from '../names.js';
import { AGE_COLUMN, type CustomResource } from '../resource.js';

const slot = z.object({
  node: z.string(),
  pool: z.string(),
  budget: z
    .enum(['Drain', 'NoDrain', 'None'])
    .describe('Which budget it counts against. A joining node uses none.'),
  config: z.string().describe('The rendered config that the node may move to.'),
  reboot: z.boolean().optional().describe('The node has passed the gates for a reboot that was asked for.'),
  claim: z.string().describe('Names this one update, on the Node and on the host.'),
});
export type Slot = z.infer<typeof slot>;

const wait = z.object({
  pool: z.string(),
  config: z.string(),
  reason: z.string(),
  message: z.string(),
  stalled: z.boolean().optional(),
});
export type PoolWait = z.infer<typeof wait>;

const schema = z
  .object({
    spec: z.object({
      slots: z.array(slot).meta(keyedBy('node')),
      waits: z
        .array(wait)
        .optional()
        .describe("Why each pool's next node may not start. The pool's status repeats it."),
      nodesVersion: z
        .string()
        .optional()
        .describe(
          'The Node resourceVersion at the last release. A replica with an older view claims nothing.',
        ),
    }),
  })
  .describe('The nodes that may be disrupted now under one budget. Only policy-service writes it.');
export type SlotLedger = KubeObject & z.infer<typeof schema>;

export const SlotLedgers: CustomResource<SlotLedger> = {
  group: HOSTKEEL_GROUP,
  version: 'v1alpha1',
  kind: 'SlotLedger',
  plural: 'slotledgers',
  schema,
  columns: [AGE_COLUMN],
};
