import { z } from 'zod';
import { key, time, variables } from './common.ts';
import { inboxItem } from './inbox.ts';
import { effectSummary } from './ledger.ts';
import type { Route } from './route.ts';

const choice = z.object({
  action: z.enum(['retry', 'complete', 'throw']),
  code: z.string().nullable().meta({ description: 'The error to throw' }),
  name: z.string().nullable().meta({ description: 'Of the event that catches it' }),
  next: z.array(z.string()).meta({ description: 'The names of the steps that may follow' }),
  needsFinding: z.boolean().meta({ description: 'It is refused without `effect`: what the owner has found out' }),
});
export type ParkedChoice = z.infer<typeof choice>;

const namedEffect = effectSummary.extend({ name: z.string() });

const parkedDetail = inboxItem.extend({
  executionId: key,
  code: z.string(),
  errorType: z.string().nullable(),
  isUndoing: z.boolean().meta({ description: 'The step that failed is one that undoes another' }),
  undoes: z.string().nullable().meta({ description: 'The name of that other step' }),
  attemptCount: z.int(),
  attempts: z
    .array(z.object({ attempt: z.int(), at: time, message: z.string(), errorType: z.string().nullable() }))
    .meta({ description: 'The latest 20 that failed, oldest first' }),
  effect: namedEffect.nullable().meta({ description: 'The effect that it is about' }),
  effects: z.array(namedEffect),
  choices: z.array(choice),
  variables,
});
export type ParkedDetail = z.infer<typeof parkedDetail>;

export const parkedRoutes = {
  getParked: {
    method: 'GET',
    path: '/incidents/{key}',
    summary: 'Read an incident with what was tried and what can be done. 409 once it is resolved',
    roles: ['approver', 'operator'],
    caller: 'person',
    response: parkedDetail,
  },
} as const satisfies Record<string, Route>;
