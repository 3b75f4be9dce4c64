import { z } from 'zod';
import { json, key, name, page, paging, time } from './common.ts';
import { READERS, type Route } from './route.ts';

export const EFFECT_STATES = [
  'intended',
  'submitted',
  'applied',
  'partial',
  'absent',
  'unknown',
  'compensated',
] as const;
const state = z.enum(EFFECT_STATES);
const role = z.enum(['compensable', 'pivot', 'retryable']);

export const effectSummary = z.object({ elementId: z.string(), operationKey: z.string(), role, state });
export type EffectSummary = z.infer<typeof effectSummary>;

const place = {
  key,
  workflowId: z.string(),
  workflowType: z.string(),
  executionId: key,
  elementId: z.string(),
  createdAt: time,
};
const search = { workflowId: name.optional(), workflowType: name.optional(), elementId: name.optional(), ...paging };

const effect = effectSummary.extend({
  ...place,
  compensates: z.string().nullable(),
  updatedAt: time,
  receipt: json.meta({ description: 'The result of its job, of its status job, or of completing it by hand' }),
});
export type Effect = z.infer<typeof effect>;

const reason = z.enum(['reminder', 'effectsStanding']);

const notice = z.object({
  ...place,
  owner: z.string(),
  reason,
  message: z.string(),
  effects: z.array(effectSummary.omit({ role: true })),
});
export type Notice = z.infer<typeof notice>;

export const ledgerRoutes = {
  searchEffects: {
    method: 'POST',
    path: '/effects:search',
    summary: 'Search the ledger of what tasks with millrace:effect have done, oldest first',
    roles: READERS,
    body: z.strictObject({
      ...search,
      operationKey: name.optional(),
      role: role.optional(),
      state: z.union([state, z.array(state).min(1).max(7)]).optional(),
    }),
    response: page(effect),
  },
  searchNotices: {
    method: 'POST',
    path: '/notices:search',
    summary:
      "List what owners have been told, oldest first: each incident's latest reminder, and effects left standing",
    roles: READERS,
    body: z.strictObject({ ...search, owner: name.optional(), reason: reason.optional() }),
    response: page(notice),
  },
} as const satisfies Record<string, Route>;
