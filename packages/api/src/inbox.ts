import { z } from 'zod';
import type { InstanceAction } from './actions.ts';
import { empty, json, key, name, page, paging, time } from './common.ts';
import { person, who } from './people.ts';
import { INBOX_ROLES, type Route } from './route.ts';

export const column = z.object({
  name: z.string(),
  value: json,
  currency: z.string().optional().meta({ description: 'Of a number that is money: its ISO 4217 code' }),
});
export type Column = z.infer<typeof column>;

/** What makes a case recognisable. */
export const caseLabel = {
  workflowId: z.string(),
  workflowType: z.string(),
  processName: z.string(),
  title: z.string().nullable().meta({ description: 'From millrace:case' }),
  columns: z.array(column).meta({ description: 'From millrace:column' }),
};

export const ending = z.object({
  at: time,
  outcome: z.enum(['completed', 'canceled']),
  by: who.nullable(),
  decision: z.string().nullable().meta({ description: 'For a simple approval, the label of the answer' }),
});
export type Ending = z.infer<typeof ending>;

/** A row of the list: a task, open or done, the incident of a parked instance, or a bulk operation to approve. */
export const inboxItem = z.object({
  kind: z.enum(['task', 'parked', 'operation']),
  key,
  operation: z
    .object({ id: key, type: z.custom<InstanceAction['type']>().meta({ type: 'string' }), total: z.int() })
    .optional(),
  name: z.string().meta({ description: 'Of the step, or of whoever proposed the operation' }),
  elementId: z.string(),
  ...caseLabel,
  createdAt: time,
  priority: z.int().meta({ description: 'From 0 to 100. 50 is normal' }),
  dueAt: time.nullable(),
  followUpAt: time.nullable(),
  assignee: person.nullable(),
  delegatedBy: person.nullable(),
  groups: z.array(z.string()).meta({ description: "A task's candidate groups, or an incident's owner" }),
  revision: z.int(),
  answers: z
    .array(z.object({ label: z.string(), variables: z.record(z.string(), json) }))
    .meta({ description: 'For an open simple approval, what it can be completed with, without its form' }),
  message: z.string().nullable().meta({ description: 'Why it is parked, or was proposed' }),
  ending: ending.nullable(),
});
export type InboxItem = z.infer<typeof inboxItem>;

export const INBOX_VIEWS = ['mine', 'groups', 'parked', 'operations', 'done', 'all'] as const;
export type InboxView = (typeof INBOX_VIEWS)[number];
export const INBOX_SORTS = ['priority', 'due', 'followUp', 'oldest', 'newest'] as const;
export type InboxSort = (typeof INBOX_SORTS)[number];

const selection = z.strictObject({
  view: z.enum(INBOX_VIEWS).meta({ description: '`all` is every open task, for operators who hand work out' }),
  text: z.string().max(200).optional().meta({ description: 'Words, all of which are in the title, columns or names' }),
  sort: z
    .enum(INBOX_SORTS)
    .optional()
    .meta({ description: 'Defaults to priority, then age. What is no open task sorts only by time' }),
  workflowType: name.optional(),
  minPriority: z.int().min(0).max(100).optional(),
  dueWithinHours: z.int().min(0).max(100_000).optional().meta({ description: '0 for overdue' }),
  followUp: z.enum(['reached', 'later']).optional().meta({ description: 'Whether the follow-up date has come' }),
});
export type InboxSelection = z.infer<typeof selection>;

const counts = z.object({
  mine: z.int(),
  groups: z.int(),
  parked: z.int(),
  operations: z.int().meta({ description: 'Bulk operations that I may approve' }),
  cap: z.int().meta({ description: 'Counting stops here, so a count that equals it means "or more"' }),
  processes: z.array(z.object({ workflowType: z.string(), name: z.string() })).meta({ description: 'To filter by' }),
});
export type InboxCounts = z.infer<typeof counts>;

const filter = z.object({ id: key, name: z.string(), selection });
export type InboxFilter = z.infer<typeof filter>;

const change = z.object({ keys: z.array(key).meta({ description: 'Of items and requests. Empty for "look again"' }) });
export type InboxChange = z.infer<typeof change>;

const named = z.array(z.string()).optional().meta({ description: 'Absent if any may have changed' });
const cockpitChange = z.object({ processes: named, instances: named });
export type CockpitChange = z.infer<typeof cockpitChange>;

export const forPeople = { roles: INBOX_ROLES, caller: 'person' } as const;

export const inboxRoutes = {
  searchInbox: {
    method: 'POST',
    path: '/inbox:search',
    summary: 'List one view of my inbox',
    ...forPeople,
    body: selection.extend(paging),
    response: page(inboxItem),
  },
  countInbox: {
    method: 'GET',
    path: '/inbox:counts',
    summary: 'Count what waits for me',
    ...forPeople,
    response: counts,
  },
  watchInbox: {
    method: 'GET',
    path: '/inbox:events',
    summary: 'Server-sent events named `changed`, about what I may see. The first has no keys',
    ...forPeople,
    roles: [...INBOX_ROLES, 'viewer'],
    stream: 'events',
    query: z.strictObject({
      cockpit: z
        .literal('true')
        .optional()
        .meta({ description: 'Adds events named `cockpit`, for those who may use it' }),
    }),
    response: z.union([change, cockpitChange]),
  },
  listInboxFilters: {
    method: 'GET',
    path: '/inbox-filters',
    summary: 'List my saved filters',
    ...forPeople,
    response: page(filter),
  },
  saveInboxFilter: {
    method: 'POST',
    path: '/inbox-filters',
    summary: 'Save a filter, in place of any of mine with that name',
    ...forPeople,
    body: z.strictObject({ name: z.string().trim().min(1).max(60), selection }),
    response: filter,
  },
  removeInboxFilter: {
    method: 'POST',
    path: '/inbox-filters/{id}/remove',
    summary: 'Remove a saved filter',
    ...forPeople,
    response: empty,
  },
} as const satisfies Record<string, Route>;
