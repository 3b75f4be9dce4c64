import { z } from 'zod';
import { caution, instanceAction } from './actions.ts';
import { key, page, paging, reason, time } from './common.ts';
import type { Route } from './route.ts';

const status = z.enum(['proposed', 'running', 'paused', 'completed', 'stopped', 'rejected', 'withdrawn']);
export type OperationStatus = z.infer<typeof status>;

const move = z.enum(['propose', 'approve', 'reject', 'withdraw', 'pause', 'resume', 'stop']);
export type OperationMove = z.infer<typeof move>;

const result = z.enum(['pending', 'done', 'skipped', 'refused', 'failed']).meta({
  description:
    '`skipped`: it no longer matched the filter. `refused`: the action did not fit it. `failed`: a fault in the server',
});
export type OperationResult = z.infer<typeof result>;

const actor = z.object({ id: z.string().meta({ description: 'A username, or key:ID' }), name: z.string() });

const share = z.object({ workflowType: z.string(), name: z.string(), version: z.int(), count: z.int() });
export type OperationShare = z.infer<typeof share>;

const scope = {
  total: z.int(),
  processes: z.array(share).meta({ description: 'How many are of each version of each process, most first' }),
};

const rate = z.int().min(1).max(10_000).meta({ description: 'The most instances a second' });

const operation = z.object({
  id: key,
  status,
  filter: z.string(),
  action: instanceAction,
  cause: z
    .object({ elementName: z.string(), message: z.string() })
    .nullable()
    .meta({ description: "What the action's `cause` stands for: its latest incident at the time of the proposal" }),
  reason: z.string(),
  rate,
  ...scope,
  counts: z.record(result, z.int()),
  proposedBy: actor,
  proposedAt: time,
  approvedBy: actor.nullable(),
  endedAt: time.nullable(),
  log: z.array(z.object({ move, by: actor, at: time, reason: z.string().nullable() })),
  ownRole: z
    .enum(['proposer', 'keyMaker', 'substitute'])
    .nullable()
    .meta({ description: 'What ties the caller to the proposal, and so keeps them from deciding on it' }),
});
export type Operation = z.infer<typeof operation>;

const refusal = z.object({ code: z.string(), detail: z.string() }).nullable();

const item = z.object({
  position: z.int().meta({ description: 'In the frozen list, from 1' }),
  workflowId: z.string(),
  executionId: key,
  result,
  at: time.nullable(),
  refusal,
  newExecutionId: key.nullable().meta({ description: 'The instance that a reset made' }),
});
export type OperationItem = z.infer<typeof item>;

const trial = z.object({
  workflowId: z.string(),
  executionId: key,
  refusal,
  repeatedEffects: z.array(z.string()).meta({ description: 'For a reset, the steps whose effects would run again' }),
  inDoubt: z.array(z.string()).meta({ description: 'The steps whose effects would be left in doubt' }),
  parkedAt: z.array(z.string()).meta({ description: 'Where it would have an incident afterwards' }),
  warnings: z.array(caution).meta({ description: 'The guards that it would override, and the warnings of a reset' }),
});
export type OperationTrial = z.infer<typeof trial>;

const trials = z.array(trial).meta({ description: 'A dry run on up to 20 of them, spread over the list' });

const preview = z.object({
  ...scope,
  trials,
  approvers: z.int().nullable().meta({ description: 'How many people could approve it. Null if nobody has to' }),
});
export type OperationPreview = z.infer<typeof preview>;

const plan = z.strictObject({
  filter: z.string().max(4000).regex(/\S/, "Write a filter, such as workflowType = 'order' AND parked = true"),
  action: instanceAction,
});

const proposal = plan.extend({
  reason,
  rate: rate.optional().meta({ description: 'The most instances a second. Defaults to 100' }),
  atMost: z.int().min(1).optional().meta({ description: 'Refuse if more match: the total that you previewed' }),
});
export type OperationProposal = z.infer<typeof proposal>;

const settings = z.object({ requiresApproval: z.boolean() });

const LOOKERS = ['operator', 'analyst', 'viewer'] as const;
const reading = { roles: LOOKERS } as const;
const moving = {
  method: 'POST',
  roles: ['operator'],
  idempotent: true,
  body: z.strictObject({ reason }),
  response: operation,
} as const;

export const operationRoutes = {
  previewOperation: {
    method: 'POST',
    path: '/operations:preview',
    summary: 'Say what a bulk operation would act on. It changes nothing',
    roles: ['operator'],
    body: plan,
    response: preview,
  },
  proposeOperation: {
    ...moving,
    path: '/operations',
    summary: 'Freeze the list of instances that match, and ask a second person to approve an action on them',
    body: proposal,
    status: 201,
  },
  searchOperations: {
    method: 'POST',
    path: '/operations:search',
    summary: 'List bulk operations, newest first',
    ...reading,
    body: z.strictObject({ status: status.optional(), ...paging }),
    response: page(operation),
  },
  getOperation: {
    method: 'GET',
    path: '/operations/{id}',
    summary: 'Read a bulk operation and its progress',
    ...reading,
    response: operation,
  },
  tryOperation: {
    method: 'GET',
    path: '/operations/{id}/trials',
    summary: 'Try the action on some of the frozen list that is still pending. It changes nothing',
    roles: ['operator'],
    response: z.object({ trials }),
  },
  searchOperationItems: {
    method: 'POST',
    path: '/operations/{id}/items:search',
    summary: 'List the frozen instances, each with its result',
    ...reading,
    body: z.strictObject({ result: result.optional(), ...paging }),
    response: page(item),
  },
  exportOperationItems: {
    method: 'GET',
    path: '/operations/{id}/items:export',
    summary: 'Download the frozen instances and their results as CSV',
    ...reading,
    stream: 'download',
    query: z.strictObject({ result: result.optional() }),
    response: z.unknown(),
  },
  withdrawOperation: { ...moving, path: '/operations/{id}/withdraw', summary: 'Take back a proposal' },
  pauseOperation: {
    ...moving,
    path: '/operations/{id}/pause',
    summary: 'Pause a bulk operation. After the answer it acts on no instance',
  },
  resumeOperation: { ...moving, path: '/operations/{id}/resume', summary: 'Let a paused bulk operation go on' },
  stopOperation: {
    ...moving,
    path: '/operations/{id}/stop',
    summary: 'End a bulk operation for good. What it has done stays done',
  },
  getOperationSettings: {
    method: 'GET',
    path: '/operation-settings',
    summary: 'Say whether bulk operations need a second person in this namespace',
    ...reading,
    response: settings,
  },
  setOperationSettings: {
    method: 'POST',
    path: '/operation-settings',
    summary: "Turn the second person's approval on or off, for proposals from now on",
    roles: [],
    idempotent: true,
    body: z.strictObject({ ...settings.shape, reason }),
    response: settings,
  },
} as const satisfies Record<string, Route>;

/** Anyone may hold a key, the proposer too. So only someone who has signed in is a second person. */
export const operationApprovalRoutes = {
  approveOperation: {
    ...moving,
    path: '/operations/{id}/approve',
    summary: "Approve someone else's bulk operation, which then runs",
    caller: 'person',
    body: z.strictObject({ reason: reason.optional() }),
  },
  rejectOperation: {
    ...moving,
    path: '/operations/{id}/reject',
    summary: "Reject someone else's bulk operation",
    caller: 'person',
  },
} as const satisfies Record<string, Route>;
