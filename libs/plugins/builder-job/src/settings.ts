import { IMAGE_REFERENCE, IMAGE_REFERENCE_FORM, subdomain } from '@hostkeel/api';
import { dictionary } from '@hostkeel/host-model';
import * as z from 'zod';

const quantities = dictionary(z.union([z.string(), z.number()]));

const toleration = z
  .strictObject({
    key: z.string(),
    operator: z.enum(['Equal', 'Exists']),
    value: z.string(),
    effect: z.enum(['NoSchedule', 'PreferNoSchedule', 'NoExecute']),
    tolerationSeconds: z.int(),
  })
  .partial();

export const settings = z
  .strictObject({
    image: z.string().regex(IMAGE_REFERENCE, IMAGE_REFERENCE_FORM).default('quay.io/buildah/stable:v1'),
    imagePullSecrets: z.array(subdomain).default([]),
    deadlineSeconds: z.int().positive().max(604_800).default(3600),
    resources: z
      .strictObject({ requests: quantities.optional(), limits: quantities.optional() })
      .default({ requests: { cpu: '250m', memory: '512Mi' }, limits: { memory: '4Gi' } }),
    nodeSelector: dictionary(z.string()).default({}),
    tolerations: z.array(toleration).default([]),
    env: dictionary(z.string(), z.string().regex(/^[A-Za-z_]\w*$/)).default({}),
    privileged: z.boolean().default(false),
  })
  .prefault({});

export type Settings = z.output<typeof settings>;
