import { z } from 'zod';
import { empty, key, name, page, paging, reason, time, variables } from './common.ts';
import { READERS, type Route } from './route.ts';

const incident = z.object({
  key,
  workflowId: z.string(),
  workflowType: z.string(),
  executionId: key,
  elementId: z.string(),
  code: z.string(),
  message: z.string(),
  owner: z.string(),
  createdAt: time,
});
export type Incident = z.infer<typeof incident>;

const incidentSearch = z.strictObject({ workflowId: name.optional(), elementId: name.optional(), ...paging });
export type IncidentSearch = z.infer<typeof incidentSearch>;

const resolveRequest = z
  .strictObject({
    action: z.enum(['retry', 'complete', 'throw']),
    reason,
    variables: variables.optional(),
    code: name.optional(),
  })
  .refine(({ action, code }) => action !== 'throw' || code !== undefined, {
    path: ['code'],
    message: 'The action "throw" needs the code of the error to throw',
  });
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
  resolveIncident: {
    method: 'POST',
    path: '/incidents/{key}/resolve',
    summary: 'Try the failed step again, complete it by hand, or throw an error from it',
    roles: ['operator'],
    idempotent: true,
    body: resolveRequest,
    response: empty,
  },
} as const satisfies Record<string, Route>;
