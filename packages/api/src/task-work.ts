import { z } from 'zod';
import { empty, json, key, name, page, problemDocument, time, variables } from './common.ts';
import { forPeople, inboxItem } from './inbox.ts';
import { person } from './people.ts';
import type { Route } from './route.ts';
import { completeRequest } from './tasks.ts';

export const formSchema = variables.meta({ description: 'A form-js form' });

const evidenceChange = z.object({ revision: z.int(), at: time, name: z.string(), before: json, after: json });
export type EvidenceChange = z.infer<typeof evidenceChange>;

const approval = z.object({
  evidence: z.array(z.object({ name: z.string(), value: json })),
  changes: z.array(evidenceChange).meta({ description: 'Oldest first. `revision` is the one that it led to' }),
  expiresAfterMs: z.number().nullable(),
  askedAgain: z.enum(['expired', 'evidenceChanged']).nullable(),
});

const draft = z.object({ variables, revision: z.int(), savedAt: time });
export type Draft = z.infer<typeof draft>;

const may = z.boolean();
const taskDetail = inboxItem.extend({
  executionId: key,
  description: z.string().nullable().meta({ description: "The step's documentation" }),
  startedBy: z.string().nullable().meta({ description: 'The name of the person who started the case' }),
  form: formSchema,
  isFormGenerated: z.boolean(),
  variables: variables.meta({ description: 'Only what the task shows. Once it is done, what was submitted' }),
  approval: approval.nullable(),
  onBehalfOf: person.nullable().meta({ description: 'For whom I would act, as their substitute or delegate' }),
  can: z.object({ claim: may, release: may, reassign: may, delegate: may, schedule: may, complete: may }),
  draft: draft.nullable(),
});
export type TaskDetail = z.infer<typeof taskDetail>;

const handOver = z.strictObject({ to: name, note: z.string().trim().max(2000).optional() });

const result = z.object({ key, problem: problemDocument.nullable().meta({ description: 'Null if it is completed' }) });
export type TaskResult = z.infer<typeof result>;

const action = { method: 'POST', ...forPeople, idempotent: true, response: empty } as const;

export const taskWorkRoutes = {
  getTask: {
    method: 'GET',
    path: '/tasks/{key}',
    summary: 'Read a task, open or done, with its form',
    ...forPeople,
    response: taskDetail,
  },
  claimTask: { ...action, path: '/tasks/{key}/claim', summary: 'Take a task. 409 if someone else has' },
  releaseTask: {
    ...action,
    path: '/tasks/{key}/release',
    summary: 'Give it back to its group, or to who delegated it',
  },
  reassignTask: { ...action, path: '/tasks/{key}/reassign', summary: 'Give it to another candidate', body: handOver },
  delegateTask: { ...action, path: '/tasks/{key}/delegate', summary: 'Have it decided on my behalf', body: handOver },
  scheduleTask: {
    ...action,
    path: '/tasks/{key}/schedule',
    summary: 'Change its priority, due date or follow-up date. Null clears a date',
    body: z.strictObject({
      priority: z.int().min(0).max(100).optional(),
      dueAt: time.max(64).nullish(),
      followUpAt: time.max(64).nullish(),
    }),
  },
  findTaskPeople: {
    method: 'GET',
    path: '/tasks/{key}/people',
    summary: 'List up to 20 people to whom I may hand it',
    ...forPeople,
    query: z.strictObject({ action: z.enum(['reassign', 'delegate']), text: z.string().max(200).optional() }),
    response: page(person),
  },
  saveDraft: {
    method: 'POST',
    path: '/tasks/{key}/draft',
    summary: 'Keep what I have entered so far. Only I see it',
    ...forPeople,
    body: z.strictObject({ variables, revision: z.int32() }),
    response: z.object({ savedAt: time }),
  },
  completeTasks: {
    method: 'POST',
    path: '/tasks:complete',
    summary: 'Complete several tasks, each by itself, with a result for each',
    ...forPeople,
    idempotent: true,
    body: z.strictObject({
      tasks: z
        .array(completeRequest.extend({ key: key.max(19) }))
        .min(1)
        .max(100),
    }),
    response: z.object({ results: z.array(result) }),
  },
} as const satisfies Record<string, Route>;
