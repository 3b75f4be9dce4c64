import { z } from 'zod';
import { empty, key, name, page, paging, reason, time, variables } from './common.ts';
import { caseLabel } from './inbox.ts';
import type { Route } from './route.ts';
import { formSchema } from './task-work.ts';
import { STATUSES } from './workflows.ts';

const requestType = z.object({
  workflowType: z.string(),
  version: z.int(),
  name: z.string(),
  description: z.string().nullable(),
});
export type RequestType = z.infer<typeof requestType>;

const request = z.object({
  key,
  ...caseLabel,
  status: z.enum(STATUSES),
  outcome: z.enum(['completed', 'compensated']).nullable(),
  parked: z.boolean(),
  result: z.string().nullable().meta({ description: "From millrace:request, or else the end event's name" }),
  startTime: time,
  closeTime: time.nullable(),
});
export type OwnRequest = z.infer<typeof request>;

const requestDetail = request.extend({
  waitingFor: z.array(z.object({ step: z.string(), people: z.array(z.string()), groups: z.array(z.string()) })),
  isWithdrawing: z.boolean(),
  canWithdraw: z.boolean(),
  form: formSchema,
  variables: variables.meta({ description: 'What was entered in the start form' }),
});
export type RequestDetail = z.infer<typeof requestDetail>;

const forRequesters = { roles: ['requester'], caller: 'person' } as const;

export const requestRoutes = {
  listRequestTypes: {
    method: 'GET',
    path: '/request-types',
    summary: 'List the processes that are open to my groups',
    ...forRequesters,
    response: page(requestType),
  },
  getRequestType: {
    method: 'GET',
    path: '/request-types/{id}',
    summary: 'Read one, with its start form',
    ...forRequesters,
    response: requestType.extend({ form: formSchema }),
  },
  makeRequest: {
    method: 'POST',
    path: '/requests',
    summary: 'Start a process from its start form. 409 if `version` no longer takes new starts',
    ...forRequesters,
    idempotent: true,
    body: z.strictObject({ workflowType: name, version: z.int32().optional(), variables }),
    status: 201,
    response: z.object({ key, workflowId: z.string() }),
  },
  searchRequests: {
    method: 'POST',
    path: '/requests:search',
    summary: 'List my requests, newest first',
    ...forRequesters,
    body: z.strictObject({ open: z.boolean().optional(), ...paging }),
    response: page(request),
  },
  getRequest: {
    method: 'GET',
    path: '/requests/{key}',
    summary: 'Read a request of mine',
    ...forRequesters,
    response: requestDetail,
  },
  withdrawRequest: {
    method: 'POST',
    path: '/requests/{key}/withdraw',
    summary: 'Cancel a request of mine. What was done for it is undone',
    ...forRequesters,
    idempotent: true,
    body: z.strictObject({ reason }),
    response: empty,
  },
} as const satisfies Record<string, Route>;
