import * as z from 'zod';

/**
 * A setting that a pod fills in from the kubelet's variables, as in `[$(NAME_SERVICE_HOST)]:443`. Its author
 * cannot know whether that will be an IPv4 address, which takes no brackets.
 */
export const fromKubelet = z
  .string()
  .refine(
    (text) => !text.includes('$('),
    'the kubelet knew of no such Service with a cluster IP when it started this container',
  )
  .transform((text) => text.replace(/\[([\d.]+)\]/, '$1'));
