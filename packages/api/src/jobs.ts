import { z } from 'zod';
import { duration, empty, json, key, name, page, paging, resultsOf, several, time, variables } from './common.ts';
import { READERS, type Route } from './route.ts';

const leaseToken = z.string().min(1).max(100);

const activateRequest = z.strictObject({
  types: z.array(name).min(1).max(200),
  worker: name,
  buildId: name.optional().meta({ description: "The version of the worker's code, for the list of workers" }),
  max: z.int().min(1).max(1000).optional().meta({ description: 'Defaults to 1' }),
  lease: duration.optional().meta({ description: 'How long the jobs are yours without a heartbeat. Defaults to 30s' }),
  wait: duration.optional().meta({ description: 'How long to wait for a job, up to 60s. Defaults to not waiting' }),
  taskQueue: name.optional(),
  fetchVariables: z.array(z.string()).max(200).optional().meta({ description: 'Defaults to all that the job sees' }),
  shareValues: z.boolean().optional().meta({ description: 'Send a large list or object once, and not with each job' }),
});
export type ActivateRequest = z.infer<typeof activateRequest>;

const jobBase = z.object({
  key,
  type: z.string(),
  attempt: z.int(),
  operationKey: z.string(),
  workflowId: z.string(),
  workflowType: z.string(),
  executionId: key,
  elementId: z.string(),
  variables,
  headers: z.record(z.string(), z.string()),
  compensates: z.string().nullable(),
  inDoubt: z
    .literal(true)
    .optional()
    .meta({ description: 'The step that this undoes never answered, so none of its results are among the variables' }),
});

const leasedJob = jobBase.extend({
  leaseToken,
  checkpoint: json,
  heartbeatMs: z.int().optional().meta({ description: "The task's heartbeat time-out, which shortens the lease" }),
});
export type LeasedJob = z.infer<typeof leasedJob>;

const sharedVariables = z
  .record(z.string(), z.int())
  .optional()
  .meta({ description: 'With shareValues: further variables, each as its place in sharedValues' });

const activated = z.object({
  jobs: z.array(leasedJob.extend({ sharedVariables })),
  sharedValues: z
    .array(z.string())
    .optional()
    .meta({ description: 'With shareValues: each large value, as JSON text' }),
});

const openJob = jobBase.extend({
  state: z.enum(['available', 'leased', 'backingOff', 'held', 'interrupted']),
  worker: z.string().nullable(),
  createdAt: time,
});
export type OpenJob = z.infer<typeof openJob>;

const failRequest = z.strictObject({
  leaseToken,
  message: z.string(),
  errorType: name.optional(),
  stack: z.string().optional(),
  retryable: z.boolean().optional(),
  effect: z.enum(['absent', 'unknown']).optional().meta({ description: 'What you know of whether this attempt acted' }),
});
export type FailRequest = z.infer<typeof failRequest>;

const jobSearch = z.strictObject({
  workflowId: name.optional(),
  elementId: name.optional(),
  type: name.optional(),
  ...paging,
});
export type JobSearch = z.infer<typeof jobSearch>;

const WORKERS = ['worker'] as const;

export const jobRoutes = {
  activateJobs: {
    method: 'POST',
    path: '/jobs:activate',
    summary: 'Lease jobs, waiting for some if asked to',
    roles: WORKERS,
    body: activateRequest,
    response: activated,
  },
  completeJob: {
    method: 'POST',
    path: '/jobs/{key}/complete',
    summary: 'Report that a job is done',
    roles: WORKERS,
    idempotent: true,
    body: z.strictObject({ leaseToken, variables: variables.optional() }),
    response: empty,
  },
  completeJobs: {
    method: 'POST',
    path: '/jobs:complete',
    summary: 'Report that several jobs are done, and fetch the next. Each is recorded or refused by itself',
    roles: WORKERS,
    body: z.strictObject({
      jobs: several(z.strictObject({ key: z.string(), leaseToken, variables: variables.nullish() })),
      next: activateRequest.omit({ wait: true }).optional().meta({
        description: 'Also lease the jobs that are available then, those that these results lead to included',
      }),
    }),
    response: activated.partial().extend({ results: resultsOf(z.object({ status: z.literal(200) })) }),
  },
  failJob: {
    method: 'POST',
    path: '/jobs/{key}/fail',
    summary: 'Report that an attempt failed. The job is retried, or the instance parks',
    roles: WORKERS,
    idempotent: true,
    body: failRequest,
    response: empty,
  },
  throwFromJob: {
    method: 'POST',
    path: '/jobs/{key}/throw',
    summary: 'End a job with a BPMN error',
    roles: WORKERS,
    idempotent: true,
    body: z.strictObject({ leaseToken, code: name, message: z.string().optional(), variables: variables.optional() }),
    response: empty,
  },
  heartbeatJob: {
    method: 'POST',
    path: '/jobs/{key}/heartbeat',
    summary: 'Renew a lease for its full length, and leave a checkpoint for the next attempt',
    roles: WORKERS,
    body: z.strictObject({ leaseToken, checkpoint: json.optional() }),
    response: z.object({ leaseUntil: time }),
  },
  searchJobs: {
    method: 'POST',
    path: '/jobs:search',
    summary: 'List open jobs, oldest first, with the variables that they see now',
    roles: READERS,
    body: jobSearch,
    response: page(openJob),
  },
} as const satisfies Record<string, Route>;
