import { z } from 'zod';
import { duration, empty, name, page, paging, reason, time } from './common.ts';
import { READERS, type Route } from './route.ts';

const amount = z.int().min(1, 'It must be at least 1. To stop a job type, pause it').max(1_000_000_000);

const limits = {
  concurrency: amount.optional().meta({ description: 'The most jobs leased at once. Defaults to no limit' }),
  rate: z
    .strictObject({ count: amount, per: duration })
    .optional()
    .meta({ description: 'The most hand-outs in any stretch of time of that length. Defaults to no limit' }),
  reason: reason.optional(),
};

const change = z.object({ by: z.string(), reason: z.string().nullable(), at: time }).nullable();

const queueFigures = z.object({
  available: z.int().meta({ description: 'Jobs that wait for a worker' }),
  leased: z.int(),
  delayed: z.int().meta({ description: 'Jobs that are backing off, held, or of a suspended process' }),
  oldestAvailableAt: time.nullable(),
  workers: z.int().meta({ description: 'How many workers are polling' }),
  concurrency: z.int().nullable(),
  rate: z.object({ count: z.int(), per: duration }).nullable(),
  limitsChanged: change,
});
export type QueueFigures = z.infer<typeof queueFigures>;

const jobType = queueFigures.extend({
  type: z.string(),
  paused: change,
  resumed: change.meta({ description: 'The end of the last pause, unless it is paused again' }),
});
export type JobType = z.infer<typeof jobType>;

const taskQueue = queueFigures.extend({ taskQueue: z.string() });
export type TaskQueue = z.infer<typeof taskQueue>;

const seenWorker = z.object({
  name: z.string(),
  buildId: z.string().nullable(),
  taskQueue: z.string(),
  types: z.array(z.string()),
  lastPollAt: time.meta({ description: 'When it last had a poll open, to within a few seconds' }),
  polling: z.boolean(),
});
export type SeenWorker = z.infer<typeof seenWorker>;

export const hindrance = z.object({
  code: z.enum(['NO_WORKER', 'WORKERS_BUSY', 'PAUSED', 'CONCURRENCY_LIMIT', 'RATE_LIMIT', 'RESTORED']),
  jobType: z.string(),
  elementIds: z.array(z.string()),
  message: z.string(),
});
export type Hindrance = z.infer<typeof hindrance>;

/** These lists are in the order of names, so a cursor holds one. */
const byName = { ...paging, cursor: z.string().max(4000).nullish() };

const OPERATORS = ['operator'] as const;

export const queueRoutes = {
  searchJobTypes: {
    method: 'POST',
    path: '/job-types:search',
    summary: 'List the job types that have jobs, workers or settings, with their backlog',
    roles: READERS,
    body: z.strictObject({ type: name.optional(), ...byName }),
    response: page(jobType),
  },
  limitJobType: {
    method: 'POST',
    path: '/job-types:limit',
    summary: 'Replace the limits of a job type, over all task queues. A limit that is left out is lifted',
    roles: OPERATORS,
    idempotent: true,
    body: z.strictObject({ type: name, ...limits }),
    response: empty,
  },
  pauseJobType: {
    method: 'POST',
    path: '/job-types:pause',
    summary: 'Stop handing out jobs of a type. Those that are leased go on',
    roles: OPERATORS,
    idempotent: true,
    body: z.strictObject({ type: name, reason }),
    response: empty,
  },
  resumeJobType: {
    method: 'POST',
    path: '/job-types:resume',
    summary: 'Hand out jobs of a paused type again',
    roles: OPERATORS,
    idempotent: true,
    body: z.strictObject({ type: name, reason }),
    response: empty,
  },
  searchTaskQueues: {
    method: 'POST',
    path: '/task-queues:search',
    summary: 'List the task queues that have jobs, workers or settings, with their backlog',
    roles: READERS,
    body: z.strictObject({ taskQueue: name.optional(), ...byName }),
    response: page(taskQueue),
  },
  limitTaskQueue: {
    method: 'POST',
    path: '/task-queues:limit',
    summary: 'Replace the limits of a task queue, over all job types. A limit that is left out is lifted',
    roles: OPERATORS,
    idempotent: true,
    body: z.strictObject({ taskQueue: name, ...limits }),
    response: empty,
  },
  searchWorkers: {
    method: 'POST',
    path: '/workers:search',
    summary: 'List the workers that have polled any node lately, by name',
    roles: READERS,
    body: z.strictObject({ type: name.optional(), taskQueue: name.optional(), ...byName }),
    response: page(seenWorker),
  },
} as const satisfies Record<string, Route>;
