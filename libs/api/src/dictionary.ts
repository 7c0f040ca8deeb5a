import * as z from 'zod';

/** Like `z.record`, which drops the key "__proto__" without a word. A Secret or a ConfigMap may have that key. */
export function dictionary(text: z.ZodType<string> = z.string()): z.ZodType<Record<string, string>> {
  const record = z.record(z.string(), text);
  return z.custom<Record<string, string>>().superRefine((input, context) => {
    const whole = record.safeParse(input);
    const issues = whole.error?.issues ?? [];
    for (const { path, message } of issues) context.addIssue({ code: 'custom', path, message });
    if (!whole.success || !Object.hasOwn(input, '__proto__')) return;
    for (const { message } of text.safeParse(input['__proto__']).error?.issues ?? [])
      context.addIssue({ code: 'custom', path: ['__proto__'], message });
  });
}
