import { z } from 'zod';
import { duration, empty, key, name, reason, time, variables } from './common.ts';
import { resolution } from './incidents.ts';
import { effectSummary } from './ledger.ts';
import { migrationFields } from './migration.ts';
import type { Route } from './route.ts';
import { STATUSES } from './workflows.ts';

// What an operator can do to an instance. An action names things by element id, so that one fits many instances.

const elementIds = z.array(name).max(1000);

const resolve = resolution.safeExtend({
  type: z.literal('resolve'),
  elementId: name.optional().meta({ description: 'Only the incidents at this element' }),
  cause: name.optional().meta({ description: 'Only the incidents with this cause' }),
  key: key.max(19).optional().meta({ description: 'Only this incident' }),
});

const modification = {
  variables: variables.optional(),
  scope: name.optional().meta({ description: 'The active element that gets the variables. Defaults to the process' }),
  activate: elementIds.optional().meta({ description: 'The elements or flows that get a token' }),
  terminate: elementIds.optional().meta({ description: 'The elements or flows that lose their tokens' }),
  within: z.int().min(1).optional().meta({
    description: 'Picks one of several visits or iterations, by the number of the event that entered it',
  }),
  despite: elementIds.optional().meta({ description: 'The approvals and effects whose guards you override' }),
};

const timerChoice = {
  elementId: name.optional().meta({ description: 'A timer event, or a task that waits for its next attempt' }),
  key: key.max(19).optional().meta({ description: 'One timer' }),
};

const countOf = (...fields: unknown[]): number => fields.filter((field) => field !== undefined).length;

const NO_TIMER = { path: ['elementId'], message: 'Name the timer by its `elementId` or its `key`' };

const fireTimer = z
  .strictObject({ type: z.literal('fireTimer'), ...timerChoice })
  .refine((action) => countOf(action.elementId, action.key) > 0, NO_TIMER);

const rescheduleTimer = z
  .strictObject({
    type: z.literal('rescheduleTimer'),
    ...timerChoice,
    dueAt: time.max(64).optional(),
    dueIn: duration.optional(),
    delayBy: duration.optional(),
  })
  .refine((action) => countOf(action.elementId, action.key) > 0, NO_TIMER)
  .refine(({ dueAt, dueIn, delayBy }) => countOf(dueAt, dueIn, delayBy) === 1, {
    path: ['dueAt'],
    message: 'Give one of `dueAt` (a time), `dueIn` (from now) and `delayBy` (from when it is due)',
  });

const resetPoint = {
  toEvent: z.int32().min(1).optional().meta({ description: 'The rest of the command that recorded it is kept too' }),
  toElement: name.optional().meta({ description: 'Stands for the last event that entered this element' }),
  variables: variables.optional().meta({ description: 'Set in the new run before it goes on' }),
};
const hasOnePoint = (point: { toEvent?: number; toElement?: string }): boolean =>
  countOf(point.toEvent, point.toElement) === 1;
const NO_POINT = { path: ['toEvent'], message: 'Give either `toEvent`, a number from the history, or `toElement`' };

export const instanceAction = z.discriminatedUnion('type', [
  resolve,
  z.strictObject({ type: z.literal('modify'), ...modification }),
  fireTimer,
  rescheduleTimer,
  z.strictObject({ type: z.literal('signal'), name, input: variables.optional() }),
  z.strictObject({ type: z.literal('cancel') }),
  z.strictObject({ type: z.literal('terminate') }),
  z.strictObject({ type: z.literal('reset'), ...resetPoint }).refine(hasOnePoint, NO_POINT),
  z.strictObject({ type: z.literal('migrate'), ...migrationFields }),
]);
export type InstanceAction = z.infer<typeof instanceAction>;
export type ActionOf<Type extends InstanceAction['type']> = Extract<InstanceAction, { type: Type }>;

const modifyRequest = z.strictObject({ ...modification, reason });
export type ModifyRequest = z.infer<typeof modifyRequest>;

const resetRequest = z.strictObject({ ...resetPoint, reason }).refine(hasOnePoint, NO_POINT);
export type ResetRequest = z.infer<typeof resetRequest>;

export const caution = z.object({ code: z.string(), elementId: z.string(), message: z.string() });
export type Caution = z.infer<typeof caution>;

const repeatedStep = z.object({
  elementId: z.string(),
  state: z.union([effectSummary.shape.state, z.enum(['open', 'done', 'undone'])]).meta({
    description: 'As in the ledger. A job or call without millrace:effect is open, done or undone',
  }),
  operationKey: z.string().meta({ description: 'In the old run' }),
  nextKey: z.string().meta({ description: 'In the new run' }),
});
export type RepeatedStep = z.infer<typeof repeatedStep>;

const resetPreview = z.object({
  toEvent: z.int().meta({ description: 'The last event that is kept' }),
  version: z.int().meta({ description: 'Of the process, in the new run' }),
  effects: z.array(repeatedStep).meta({ description: 'The first 1,000 that would run again, on the same path' }),
  effectCount: z.int(),
  warnings: z.array(caution),
});
export type ResetPreview = z.infer<typeof resetPreview>;

const actionPreview = z.object({
  possible: z.boolean(),
  refusal: z.object({ code: z.string(), detail: z.string() }).nullable(),
  guards: z.array(caution).meta({ description: 'What a modification would override. Name each in `despite`' }),
  after: z
    .object({
      status: z.enum(STATUSES),
      active: z.array(z.string()),
      stopped: z.array(z.string()).meta({ description: 'The elements that would be interrupted' }),
      incidents: z.array(caution),
      inDoubt: z.array(z.string()).meta({ description: 'The steps whose effects would be left in doubt' }),
    })
    .nullable()
    .meta({ description: 'Where it would stand. Null if more than guards is in the way' }),
  reset: resetPreview.nullable(),
});
export type ActionPreview = z.infer<typeof actionPreview>;

const actionResult = z.object({ executionId: key.meta({ description: 'After a reset, that of the new run' }) });
export type ActionResult = z.infer<typeof actionResult>;

const aimed = {
  action: instanceAction,
  executionId: key.max(19).optional().meta({ description: 'Only this run. Defaults to the latest' }),
};

export const actionRoutes = {
  modifyWorkflow: {
    method: 'POST',
    path: '/workflows/{workflowId}/modify',
    summary: 'Set variables, and move, add or remove tokens: all of it, or none',
    roles: ['operator'],
    idempotent: true,
    body: modifyRequest,
    response: empty,
  },
  resetWorkflow: {
    method: 'POST',
    path: '/workflows/{workflowId}/reset',
    summary: 'Go on from an earlier event, as a new run of the workflow. The old run ends, if it is open',
    roles: ['operator'],
    idempotent: true,
    body: resetRequest,
    response: actionResult,
  },
  performAction: {
    method: 'POST',
    path: '/workflows/{workflowId}/actions',
    summary: 'Mend an instance with any of the actions that a bulk operation takes',
    roles: ['operator'],
    idempotent: true,
    body: z.strictObject({ ...aimed, reason }),
    response: actionResult,
  },
  previewAction: {
    method: 'POST',
    path: '/workflows/{workflowId}/actions:preview',
    summary: 'See whether an action would work, and where it would leave the instance. It changes nothing',
    roles: ['operator'],
    body: z.strictObject(aimed),
    response: actionPreview,
  },
} as const satisfies Record<string, Route>;
