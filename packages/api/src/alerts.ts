import { z } from 'zod';
import { duration, empty, key, name, page, paging, reason, time } from './common.ts';
import type { Route } from './route.ts';

const workflowType = name.optional().meta({ description: 'Defaults to every process' });
const jobType = name.optional().meta({ description: 'Defaults to every job type' });

const condition = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('parked'), workflowType }),
  z.strictObject({ type: z.literal('parkedTooLong'), workflowType, for: duration }),
  z.strictObject({ type: z.literal('pastTarget'), workflowType }),
  z.strictObject({
    type: z.literal('failureShare'),
    workflowType,
    percent: z.number().positive().max(100),
    within: duration,
    minInstances: z
      .int()
      .min(1)
      .max(1_000_000)
      .optional()
      .meta({ description: 'Fewer say too little. Defaults to 10' }),
  }),
  z.strictObject({ type: z.literal('noWorker'), jobType, for: duration }),
  z.strictObject({ type: z.literal('longWait'), jobType, for: duration }),
]);
export type AlertCondition = z.infer<typeof condition>;

const address = z
  .string()
  .trim()
  .max(254)
  .regex(
    /^[^\s\p{Cc}@<>",;:()\\]+@[^\s\p{Cc}@<>",;:()\\]+$/u,
    'Expected one e-mail address, such as on-call@example.com',
  );

const channel = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('email'), to: z.array(address).min(1).max(20) }),
  z.strictObject({
    type: z.literal('webhook'),
    url: z
      .string()
      .trim()
      .max(2000)
      .meta({ description: 'Its host must be allowed. Only operators are shown its path' }),
  }),
]);
export type AlertChannel = z.infer<typeof channel>;

const alert = z.object({
  id: z.string().meta({ description: 'The same when it fires and when it clears' }),
  text: z.string().meta({ description: 'What was wrong at the last check that found it' }),
  count: z.int().meta({ description: 'Of instances, or of jobs' }),
  workflowType: z.string().nullable(),
  jobType: z.string().nullable(),
  filter: z.string().nullable().meta({ description: 'Finds its instances' }),
  since: time,
  clearedAt: time.nullable(),
});
export type Alert = z.infer<typeof alert>;

const settings = {
  name: z.string().trim().min(1).max(100),
  condition,
  channel,
  quietFor: duration.meta({ description: 'After a message, further news is gathered for this long. Defaults to 1m' }),
  enabled: z.boolean(),
};

const rule = z.object({
  id: key,
  ...settings,
  createdAt: time,
  checkedAt: time.nullable(),
  alerts: z.array(alert).meta({ description: 'Those that are firing' }),
  unreached: z
    .array(z.object({ recipient: z.string(), result: z.string() }))
    .meta({ description: 'The recipients whom the latest attempt did not reach' }),
});
export type AlertRule = z.infer<typeof rule>;

const newRule = z.strictObject({ ...settings, reason }).partial({ quietFor: true, enabled: true });
export type NewAlertRule = z.infer<typeof newRule>;

const secret = z.string().meta({ description: 'Signs the webhook. It is never shown again' });

const messageType = z.enum(['alert.firing', 'alert.cleared', 'alert.test']);

/** The body of a webhook. */
export interface AlertMessage {
  type: z.infer<typeof messageType>;
  timestamp: string;
  data: {
    namespace: string;
    rule: { id: string; name: string; condition: AlertCondition };
    /** `url` leads into the cockpit, if the server knows its own address. */
    alerts: (Alert & { url: string | null })[];
  };
}

const delivery = z.object({
  id: key,
  messageId: z.string().meta({ description: "A webhook's `webhook-id`, and the start of a mail's `Message-ID`" }),
  ruleId: key,
  ruleName: z.string(),
  type: messageType,
  alerts: z.array(alert),
  recipient: z.string().meta({ description: "An e-mail address, or a webhook's origin" }),
  status: z.enum(['pending', 'delivered', 'failed', 'canceled']),
  attempts: z.int(),
  createdAt: time,
  lastAttemptAt: time.nullable(),
  lastResult: z.string().nullable(),
});
export type AlertDelivery = z.infer<typeof delivery>;

const WATCHERS = ['operator', 'analyst', 'viewer'] as const;
const OPERATORS = ['operator'] as const;

export const alertRoutes = {
  listAlertRules: {
    method: 'GET',
    path: '/alert-rules',
    summary: 'List the alert rules by name, each with the alerts that are firing',
    roles: WATCHERS,
    response: page(rule),
  },
  createAlertRule: {
    method: 'POST',
    path: '/alert-rules',
    summary: "Add an alert rule. A webhook's secret is in the answer, this once",
    roles: OPERATORS,
    body: newRule,
    status: 201,
    response: rule.extend({ secret: secret.nullable() }),
  },
  changeAlertRule: {
    method: 'POST',
    path: '/alert-rules/{id}/change',
    summary: 'Change an alert rule, or turn it off or on. What is left out stays',
    roles: OPERATORS,
    idempotent: true,
    body: z.strictObject(settings).partial().extend({ reason }),
    response: empty,
  },
  rotateAlertSecret: {
    method: 'POST',
    path: '/alert-rules/{id}/rotate-secret',
    summary: "Replace a webhook's secret at once",
    roles: OPERATORS,
    body: z.strictObject({ reason }),
    response: z.object({ secret }),
  },
  deleteAlertRule: {
    method: 'POST',
    path: '/alert-rules/{id}/delete',
    summary: 'Delete an alert rule. Its deliveries stay listed, and those that are pending are canceled',
    roles: OPERATORS,
    idempotent: true,
    body: z.strictObject({ reason }),
    response: empty,
  },
  testAlertRule: {
    method: 'POST',
    path: '/alert-rules/{id}/test',
    summary: "Send a test message to each of a rule's recipients. It is tried once",
    roles: OPERATORS,
    idempotent: true,
    response: z.object({ deliveryIds: z.array(key) }),
  },
  searchAlertDeliveries: {
    method: 'POST',
    path: '/alert-deliveries:search',
    summary: 'List the messages of the last 30 days and what became of them, newest first',
    roles: WATCHERS,
    body: z.strictObject({ ruleId: key.max(20).optional(), ...paging }),
    response: page(delivery),
  },
} as const satisfies Record<string, Route>;
