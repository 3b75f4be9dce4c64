import { z } from 'zod';
import { ROLES, type Route } from './route.ts';

const isTimeZone = (timeZone: string): boolean => {
  try {
    return new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone !== '';
  } catch {
    return false;
  }
};

const preference = z.strictObject({
  mode: z.enum(['each', 'digest', 'off']).meta({ description: 'A mail for each thing at once, one a day, or none' }),
  digestHour: z.int().min(0).max(23).meta({ description: 'The hour of the day at which the digest is sent' }),
  timeZone: z
    .string()
    .max(100)
    .refine(isTimeZone, 'Expected the name of a time zone, such as "Europe/Paris" or "UTC"')
    .meta({ description: 'Of the digest hour, and of the dates in mails' }),
});
export type MailPreference = z.infer<typeof preference>;

const mailSettings = z.object({
  ...preference.shape,
  serverSendsMail: z.boolean().meta({ description: 'False while the server has no SMTP server to send through' }),
});
export type MailSettings = z.infer<typeof mailSettings>;

export const mailRoutes = {
  getMailPreference: {
    method: 'GET',
    path: '/mail-preference',
    summary: 'Read how I am told by e-mail. At first: each thing at once, and 8 o’clock in UTC',
    roles: ROLES,
    caller: 'person',
    response: mailSettings,
  },
  setMailPreference: {
    method: 'POST',
    path: '/mail-preference',
    summary: 'Choose how I am told by e-mail',
    roles: ROLES,
    caller: 'person',
    body: preference,
    response: mailSettings,
  },
} as const satisfies Record<string, Route>;
