import { z } from 'zod';
import { empty, key, name, page, paging, reason, time, variables } from './common.ts';
import { effectSummary } from './ledger.ts';
import { READERS, type Route } from './route.ts';

export const incidentCause = z
  .string()
  .regex(/^[\da-f]{16}$/, 'A cause is 16 hexadecimal digits, as the list of incident groups gives it');

const incident = z.object({
  key,
  workflowId: z.string(),
  workflowType: z.string(),
  executionId: key,
  elementId: z.string(),
  code: z.string(),
  cause: incidentCause.meta({ description: 'Names its group' }),
  message: z.string(),
  owner: z.string(),
  createdAt: time,
  errorType: z.string().nullable(),
  reminders: z.int(),
  job: z.object({ key, type: z.string(), attempts: z.int(), operationKey: z.string() }).nullable(),
  effect: effectSummary.nullable().meta({ description: 'The effect that it is about' }),
  effects: z.array(effectSummary).meta({ description: "The latest 100 entries of its instance's ledger" }),
  variables,
});
export type Incident = z.infer<typeof incident>;

const incidentSearch = z.strictObject({
  key: key.optional(),
  workflowId: name.optional(),
  elementId: name.optional(),
  owner: name.optional(),
  cause: incidentCause.optional(),
  ...paging,
});
export type IncidentSearch = z.infer<typeof incidentSearch>;

const incidentGroup = z.object({
  cause: incidentCause,
  filter: z.string().meta({ description: 'Finds its instances' }),
  workflowType: z.string(),
  processName: z.string(),
  elementId: z.string(),
  elementName: z.string(),
  code: z.string(),
  message: z.string().meta({ description: "The latest incident's. The others differ only in ids, numbers and times" }),
  owner: z.string().meta({ description: "The latest incident's" }),
  incidents: z.int(),
  instances: z.int(),
  firstAt: time,
  lastAt: time,
});
export type IncidentGroup = z.infer<typeof incidentGroup>;

/** What is done about an incident, whether one is named by its key or several by an action. */
export const resolution = z
  .strictObject({
    action: z.enum(['retry', 'complete', 'throw']),
    variables: variables.optional(),
    code: name.optional().meta({ description: 'Of the error to throw' }),
    effect: z
      .enum(['absent', 'unknown'])
      .optional()
      .meta({ description: 'What you have found out about the effect in doubt' }),
  })
  .refine(({ action, code }) => action !== 'throw' || code !== undefined, {
    path: ['code'],
    message: 'The action "throw" needs the code of the error to throw',
  });

const resolveRequest = resolution.safeExtend({ reason });
export type ResolveRequest = z.infer<typeof resolveRequest>;

export const incidentRoutes = {
  searchIncidents: {
    method: 'POST',
    path: '/incidents:search',
    summary: 'List open incidents, oldest first',
    roles: READERS,
    body: incidentSearch,
    response: page(incident),
  },
  searchIncidentGroups: {
    method: 'POST',
    path: '/incident-groups:search',
    summary: 'Count open incidents by cause, the largest group first',
    roles: READERS,
    body: z.strictObject({ workflowType: name.optional(), ...paging }),
    response: page(incidentGroup),
  },
  resolveIncident: {
    method: 'POST',
    path: '/incidents/{key}/resolve',
    summary: 'Try the failed step again, complete it by hand, or throw an error from it',
    roles: ['operator'],
    personRoles: ['approver'],
    idempotent: true,
    body: resolveRequest,
    response: empty,
  },
} as const satisfies Record<string, Route>;
