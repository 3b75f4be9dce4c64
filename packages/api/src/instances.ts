import { z } from 'zod';
import { key, MAX_PAGE_SIZE, name, paging, time } from './common.ts';
import * as parts from './instance-parts.ts';
import { READERS, type Route } from './route.ts';
import { historyEvent, STATUSES, workflow } from './workflows.ts';

const status = z.enum(STATUSES);

const run = z.object({
  executionId: key,
  run: z.int(),
  version: z.int(),
  status,
  outcome: workflow.shape.outcome,
  parked: z.boolean(),
  startTime: time,
  closeTime: time.nullable(),
});
export type InstanceRun = z.infer<typeof run>;

const instanceDetail = workflow.extend({
  run: z.int(),
  events: z.int().meta({ description: 'The number of its last event' }),
  title: z.string().nullable(),
  targetTime: time.nullable(),
  runs: z.array(run).meta({ description: 'The runs of its workflow, from 20 before it to 20 after it' }),
  leases: z.array(z.object({ key, worker: z.string() })).meta({ description: 'Who holds its jobs now' }),
});
export type InstanceDetail = z.infer<typeof instanceDetail>;

const instanceState = z.object({
  ...parts.moment,
  events: z.int(),
  workflowType: z.string(),
  status,
  path: z.array(parts.pathStep).meta({ description: 'The elements and flows so far, the latest last' }),
  waits: z.array(parts.instanceWait).meta({ description: 'Up to 100, incidents first' }),
  waitCount: z.int(),
  keptMessages: z.array(z.string()).meta({ description: 'The names of messages to it that nothing has taken yet' }),
  scopes: z.array(parts.variableScope).meta({ description: 'Up to 100 that hold variables, the process first' }),
  scopeCount: z.int(),
  variableNames: z.array(z.string()).meta({ description: 'Up to 1,000 that it has had, in any scope' }),
  effects: z.array(parts.instanceEffect).meta({ description: 'The latest 100' }),
  effectCount: z.int(),
});
export type InstanceMoment = z.infer<typeof instanceState>;

const timelineEvent = z.object({
  event: historyEvent,
  version: z.int(),
  iteration: parts.iteration,
  abridged: parts.abridged,
  commandStart: z.int().meta({ description: 'The number of the first event of its command' }),
});
export type TimelineEvent = z.infer<typeof timelineEvent>;

const child = z.object({
  ...parts.moment,
  elementId: z.string(),
  iteration: parts.iteration,
  workflowId: z.string(),
  workflowType: z.string(),
  run: run.nullable().meta({ description: 'The latest run for this call. Null if none has started' }),
});
export type InstanceChild = z.infer<typeof child>;

/** A stretch of a list that is in the order of the history. */
export interface Excerpt<Item> {
  items: Item[];
  next: string | null;
  /** How many come before and after these. */
  earlier: number;
  later: number;
}

const excerpt = <Item extends z.ZodType>(item: Item): z.ZodType<Excerpt<z.output<Item>>> =>
  z.object({ items: z.array(item), next: z.string().nullable(), earlier: z.int(), later: z.int() });

const eventNumber = z.coerce.number().pipe(z.int32().min(1));
const elementId = name.optional().meta({ description: 'Only what concerns this element' });

const stretch = {
  ...paging,
  limit: z.coerce.number().int().min(1).max(MAX_PAGE_SIZE).optional(),
  around: eventNumber.optional().meta({ description: 'Without a cursor, give those nearest to this event' }),
};

const reading = { method: 'GET', roles: READERS } as const;

export const instanceRoutes = {
  getInstance: {
    ...reading,
    path: '/instances/{executionId}',
    summary: 'Read an instance by its key, with the other runs of its workflow',
    response: instanceDetail,
  },
  getInstanceState: {
    ...reading,
    path: '/instances/{executionId}/state',
    summary: 'Read the path, the waits, the variables and the effects as they were after an event',
    query: z.strictObject({
      event: eventNumber.optional().meta({ description: 'Defaults to the last' }),
      elementId: name.optional().meta({ description: 'Only the waits and the scopes in and around this element' }),
      values: z.enum(['abridged', 'whole']).optional().meta({ description: 'Of variables. Defaults to abridged' }),
    }),
    response: instanceState,
  },
  getInstanceTimeline: {
    ...reading,
    path: '/instances/{executionId}/timeline',
    summary: 'Read the events that tell its story',
    query: z.strictObject({
      ...stretch,
      elementId,
      show: z.enum(['main', 'problems', 'people', 'all']).optional().meta({ description: 'Defaults to main' }),
    }),
    response: excerpt(timelineEvent),
  },
  getVariableHistory: {
    ...reading,
    path: '/instances/{executionId}/variable-history',
    summary: 'List the values that a variable was given in any scope, and who or what gave them',
    query: z.strictObject({ ...stretch, name: z.string().max(2000) }),
    response: excerpt(parts.variableChange),
  },
  getInstanceChoices: {
    ...reading,
    path: '/instances/{executionId}/choices',
    summary: 'Say why it took its path: each visit to a gateway or decision, with the values read and who set them',
    query: z.strictObject({ ...stretch, elementId }),
    response: excerpt(parts.choice),
  },
  getInstanceChildren: {
    ...reading,
    path: '/instances/{executionId}/children',
    summary: 'List the workflows that it has called',
    query: z.strictObject({ ...stretch, elementId }),
    response: excerpt(child),
  },
  exportHistory: {
    ...reading,
    path: '/instances/{executionId}/export',
    summary: 'Download its whole history, as lines of JSON',
    stream: 'download',
    response: z.unknown(),
  },
} as const satisfies Record<string, Route>;
