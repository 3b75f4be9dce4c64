import { z } from 'zod';
import { empty, key, name, page, paging, time, variables } from './common.ts';
import type { Route } from './route.ts';

const task = z.object({
  key,
  workflowId: z.string(),
  workflowType: z.string(),
  executionId: key,
  elementId: z.string(),
  name: z.string(),
  revision: z.int(),
  createdAt: time,
  title: z.string().nullable().meta({ description: 'From millrace:case' }),
  assignee: z.string().nullable(),
  candidateUsers: z.array(z.string()),
  candidateGroups: z.array(z.string()),
  priority: z.int(),
  dueAt: time.nullable(),
  followUpAt: time.nullable(),
  variables: variables.meta({ description: 'For a key, all that the task sees. For a person, only what it shows' }),
  headers: z.record(z.string(), z.string()),
});
export type Task = z.infer<typeof task>;

const taskSearch = z.strictObject({ workflowId: name.optional(), elementId: name.optional(), ...paging });
export type TaskSearch = z.infer<typeof taskSearch>;

export const completeRequest = z.strictObject({ variables: variables.optional(), revision: z.int().optional() });
export type CompleteTaskRequest = z.infer<typeof completeRequest>;

export const taskRoutes = {
  searchTasks: {
    method: 'POST',
    path: '/tasks:search',
    summary: 'List open tasks, oldest first',
    roles: ['approver', 'operator', 'analyst', 'viewer'],
    personRoles: ['approver', 'requester'],
    body: taskSearch,
    response: page(task),
  },
  completeTask: {
    method: 'POST',
    path: '/tasks/{key}/complete',
    summary: 'Complete a task',
    roles: ['approver', 'operator'],
    personRoles: ['approver', 'analyst', 'requester'],
    idempotent: true,
    body: completeRequest,
    response: empty,
  },
} as const satisfies Record<string, Route>;
