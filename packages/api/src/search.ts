import { z } from 'zod';
import { empty, page, paging, time } from './common.ts';
import { READERS, type Route } from './route.ts';
import { workflowSummary } from './workflows.ts';

const MAX_FILTER_LENGTH = 4000;

export const filterText = z
  .string()
  .max(MAX_FILTER_LENGTH, `A filter may have up to ${MAX_FILTER_LENGTH} characters. Shorten it`)
  .meta({ examples: ["workflowType = 'order' AND status = 'running'"] });

/** Text as a filter writes it. */
export const quoteText = (text: string): string => `'${text.replaceAll("'", "''")}'`;

const order = z.enum(['newest', 'oldest']);

const selection = {
  filter: filterText.optional(),
  startedAfter: time.max(64).optional(),
  order: order.optional().meta({ description: 'Which come first. Defaults to newest' }),
};

const searchRequest = z.strictObject({ ...selection, ...paging });
export type WorkflowSearch = z.infer<typeof searchRequest>;

const plainValue = z.union([z.string(), z.number(), z.boolean()]);

const foundWorkflow = workflowSummary.extend({
  processName: z.string().nullable(),
  title: z.string().nullable().meta({ description: 'What millrace:case says' }),
  activeElements: z.array(z.object({ id: z.string(), name: z.string() })),
  searchAttributes: z.record(z.string(), plainValue),
});
export type FoundWorkflow = z.infer<typeof foundWorkflow>;

const searchField = z.object({
  name: z.string(),
  type: z.enum(['text', 'number', 'boolean', 'time', 'duration', 'key']),
  kind: z.enum(['single', 'list', 'attribute']).meta({ description: 'A list matches if any of its members does' }),
  choices: z.array(z.string()).nullable(),
  suggestions: z
    .array(z.object({ value: z.string(), name: z.string().nullable() }))
    .optional()
    .meta({ description: 'For workflowType: the processes that are deployed, up to 1,000' }),
});
export type SearchField = z.infer<typeof searchField>;
export type FieldType = SearchField['type'];

const comparison = z.object({
  field: z.string(),
  operator: z.enum([
    '=',
    '!=',
    '<',
    '<=',
    '>',
    '>=',
    'IN',
    'NOT IN',
    'BETWEEN',
    'NOT BETWEEN',
    'STARTS_WITH',
    'NOT STARTS_WITH',
    'IS NULL',
    'IS NOT NULL',
  ]),
  values: z.array(z.union([plainValue, z.object({ ago: z.string() })])),
});
export type FilterComparison = z.infer<typeof comparison>;

const outline = z.object({
  joinedBy: z.enum(['AND', 'OR']),
  terms: z.array(z.object({ text: z.string(), comparison: comparison.nullable() })),
});
export type FilterOutline = z.infer<typeof outline>;

const viewName = z.string().trim().min(1).max(80);
const savedView = z.object({ name: z.string(), filter: z.string(), order });
export type SavedView = z.infer<typeof savedView>;

export const searchRoutes = {
  searchWorkflows: {
    method: 'POST',
    path: '/workflows:search',
    summary: 'List instances',
    roles: READERS,
    body: searchRequest,
    response: page(foundWorkflow),
  },
  countWorkflows: {
    method: 'POST',
    path: '/workflows:count',
    summary: 'Count instances. It takes the body of a search, and ignores the paging',
    roles: READERS,
    body: searchRequest,
    response: z.object({ count: z.int() }),
  },
  exportWorkflows: {
    method: 'GET',
    path: '/workflows:export',
    summary: 'Download every matching instance as CSV, with its search attributes',
    roles: READERS,
    stream: 'download',
    query: z.strictObject(selection),
    response: z.unknown(),
  },
  listSearchFields: {
    method: 'GET',
    path: '/search-fields',
    summary: 'List the fields that a filter can use, with the search attributes that are declared',
    roles: READERS,
    response: page(searchField),
  },
  checkFilter: {
    method: 'POST',
    path: '/filters:check',
    summary: 'Check a filter without running it, and split it into its outermost terms',
    roles: READERS,
    body: z.strictObject({ filter: filterText }),
    response: outline,
  },
  listViews: {
    method: 'GET',
    path: '/views',
    summary: "List the caller's own saved searches",
    roles: READERS,
    response: page(savedView),
  },
  saveView: {
    method: 'POST',
    path: '/views',
    summary: 'Save a search under a name, in place of any that has it',
    roles: READERS,
    idempotent: true,
    body: z.strictObject({ name: viewName, filter: filterText, order: order.optional() }),
    response: savedView,
  },
  removeView: {
    method: 'POST',
    path: '/views:remove',
    summary: 'Remove a saved search',
    roles: READERS,
    idempotent: true,
    body: z.strictObject({ name: viewName }),
    response: empty,
  },
} as const satisfies Record<string, Route>;
