import { z } from 'zod';
import {
  duration,
  empty,
  key,
  MAX_PAGE_SIZE,
  name,
  page,
  paging,
  reason,
  resultsOf,
  several,
  time,
  variables,
} from './common.ts';
import { effectSummary } from './ledger.ts';
import { hindrance } from './queues.ts';
import { suspension } from './releases.ts';
import { READERS, type Route } from './route.ts';

export const STATUSES = ['running', 'completed', 'failed', 'canceled', 'terminated', 'timedOut', 'continued'] as const;
const status = z.enum(STATUSES);
export type Status = z.infer<typeof status>;

const startRequest = z.strictObject({
  workflowType: name,
  workflowId: name.refine((id) => id !== '.' && id !== '..', 'It must be usable in a URL path').optional(),
  version: z.int32().min(1).optional(),
  taskQueue: name.optional(),
  input: variables.optional(),
  idPolicy: z.enum(['rejectDuplicate', 'allowAfterClose', 'terminateRunning']).optional(),
  timeouts: z.strictObject({ execution: duration.nullish(), run: duration.nullish() }).optional().meta({
    description: 'For all the runs together, and for each. Then the workflow is cancelled, and ends timedOut',
  }),
  priority: z
    .int()
    .min(-999_999_999)
    .max(999_999_999)
    .optional()
    .meta({ description: 'Of its jobs. Higher goes first' }),
});
export type StartRequest = z.infer<typeof startRequest>;

const started = z.object({ workflowId: z.string(), executionId: key, status });
export type Started = z.infer<typeof started>;

export const workflowSummary = started.extend({
  workflowType: z.string(),
  version: z.int(),
  taskQueue: z.string(),
  outcome: z.enum(['completed', 'compensated']).nullable(),
  parked: z.boolean(),
  startTime: time,
  closeTime: time.nullable(),
});
export type WorkflowSummary = z.infer<typeof workflowSummary>;

export const workflow = workflowSummary.extend({
  variables,
  active: z.array(z.string()),
  incidents: z.array(
    z.object({ key, elementId: z.string(), code: z.string(), message: z.string(), owner: z.string() }),
  ),
  effects: z.array(effectSummary).meta({ description: 'The latest 100 entries of its ledger' }),
  cancelRequested: z.boolean(),
  suspended: suspension.nullable().meta({ description: 'Set while it runs, and its process or version is suspended' }),
  hindrances: z.array(hindrance).meta({ description: 'Why its available jobs are not being handed out' }),
  parent: z.object({ workflowId: z.string(), executionId: key }).nullable(),
});
export type Workflow = z.infer<typeof workflow>;

export const historyEvent = z.looseObject({
  number: z.int(),
  type: z.string(),
  at: time,
  elementId: z.string().optional(),
  command: z.object({
    type: z.string(),
    by: z.string(),
    reason: z.string().optional(),
    operation: z
      .object({ id: key, approvedBy: z.string().optional() })
      .optional()
      .meta({ description: 'The bulk operation that sent it, which `by` proposed' }),
  }),
});
export type HistoryEvent = z.infer<typeof historyEvent>;

const executionId = key.max(19).optional().meta({ description: 'An earlier run. Defaults to the latest' });

const STARTERS = ['operator', 'analyst', 'requester', 'worker'] as const;

export const workflowRoutes = {
  startWorkflow: {
    method: 'POST',
    path: '/workflows',
    summary: 'Start an instance',
    roles: STARTERS,
    idempotent: true,
    startsWork: true,
    body: startRequest,
    status: 201,
    response: started,
  },
  startWorkflows: {
    method: 'POST',
    path: '/workflows:start',
    summary: 'Start several instances. Each is started or refused by itself',
    roles: STARTERS,
    startsWork: true,
    body: z.strictObject({
      workflows: several(
        startRequest.extend({
          idempotencyKey: z.string().optional().meta({ description: 'As the header of a single start' }),
        }),
      ),
    }),
    response: z.object({ results: resultsOf(z.object({ status: z.literal(201), workflow: started })) }),
  },
  awaitWorkflows: {
    method: 'POST',
    path: '/workflows:await',
    summary: 'Wait until one of several workflows has closed, and read those that have',
    roles: READERS,
    body: z.strictObject({
      workflowIds: several(name),
      wait: duration.optional().meta({ description: 'Up to 60s. Defaults to not waiting' }),
    }),
    response: z.object({
      results: resultsOf(
        z.union([
          z.object({ status: z.literal(200), workflow }),
          z.object({ status: z.literal(204) }).meta({ description: 'It is running, or the answer is full. Ask again' }),
        ]),
      ),
    }),
  },
  getWorkflow: {
    method: 'GET',
    path: '/workflows/{workflowId}',
    summary: 'Read the latest run. With `wait`, the answer is held until it closes or the time is up',
    roles: READERS,
    query: z.strictObject({ wait: duration.optional(), executionId }),
    response: workflow,
  },
  getHistory: {
    method: 'GET',
    path: '/workflows/{workflowId}/history',
    summary: 'Read the events of the latest run, oldest first',
    roles: READERS,
    query: z.strictObject({
      executionId,
      from: z.coerce.number().pipe(z.int32().min(1)).optional().meta({ description: 'The event to begin with' }),
      ...paging,
      limit: z.coerce.number().int().min(1).max(MAX_PAGE_SIZE).optional(),
    }),
    response: page(historyEvent),
  },
  terminateWorkflow: {
    method: 'POST',
    path: '/workflows/{workflowId}/terminate',
    summary: 'End an instance at once, without compensation',
    roles: ['operator'],
    idempotent: true,
    body: z.strictObject({ reason }),
    response: empty,
  },
} as const satisfies Record<string, Route>;
