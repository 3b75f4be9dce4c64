import { z } from 'zod';
import { key, name, page, paging, reason } from './common.ts';
import { READERS, type Route } from './route.ts';
import { filterText } from './search.ts';

const MAX_MAPPED = 5000;

const PAIR_NAMES = [
  ['from', 'to'],
  ['source', 'target'],
  ['sourceElementId', 'targetElementId'],
  ['sourceActivityId', 'targetActivityId'],
] as const;

function pairOf(entry: unknown): unknown[] | undefined {
  if (Array.isArray(entry)) return entry.length === 2 ? entry : undefined;
  if (typeof entry !== 'object' || entry === null) return undefined;
  const fields = entry as Record<string, unknown>;
  return PAIR_NAMES.find(([old]) => old in fields)?.map((field) => fields[field]);
}

/** Other engines write a mapping as a list of pairs. What is neither is left for the schema to refuse. */
function asObject(given: unknown): unknown {
  if (given === null) return {};
  if (!Array.isArray(given)) return given;
  const pairs = given.map(pairOf).filter((pair): pair is [string, unknown] => typeof pair?.[0] === 'string');
  const object = Object.fromEntries(pairs);
  return Object.keys(object).length === given.length ? object : given;
}

const SHAPE = 'Expected an object from old element ids to new ones, such as {"check": "review"}, with each old id once';

const mapping = z
  .preprocess(
    asObject,
    z
      .record(name, name.nullable(), SHAPE)
      .refine((entries) => Object.keys(entries).length <= MAX_MAPPED, `It may have up to ${MAX_MAPPED} entries`),
  )
  .meta({
    description:
      'From old element ids to new ones, or to null for no counterpart. What it leaves out goes to the same id, or ' +
      'else to the same name and kind. A list of { from, to } is taken too',
  });
export type MigrationMapping = z.output<typeof mapping>;

const version = z.int32().min(1);

/** Where an instance is to go. */
export const migrationFields = { version, mapping: mapping.optional() };

const finding = z.object({ code: z.string(), elementId: z.string().optional(), message: z.string() });
export type MigrationFinding = z.infer<typeof finding>;

const check = z.object({
  workflowId: z.string(),
  executionId: key,
  fromVersion: z.int(),
  version: z.int(),
  active: z.array(z.string()).optional().meta({ description: 'In a dry run, the elements that it is at' }),
  canMigrate: z.boolean(),
  obstacles: z.array(finding).meta({ description: 'Each reason why it cannot move' }),
  notes: z.array(finding).meta({ description: 'What is armed or closed, and what stays as the old version made it' }),
});
export type MigrationCheck = z.infer<typeof check>;

const wholeMapping = z.record(z.string(), z.string().nullable());

const migrateRequest = z
  .strictObject({ ...migrationFields, dryRun: z.boolean().optional(), reason: reason.optional() })
  .refine((body) => body.dryRun === true || body.reason !== undefined, {
    path: ['reason'],
    message: 'Say why: the reason is kept in the history',
  });
export type MigrateRequest = z.output<typeof migrateRequest>;

const migrated = check.extend({
  migrated: z.boolean().meta({ description: 'False for a dry run' }),
  mapping: wholeMapping.optional().meta({ description: 'For a dry run, where each element and flow would go' }),
});
export type Migrated = z.infer<typeof migrated>;

const plan = z.object({
  mapping: wholeMapping.meta({ description: 'Every element and flow of the old version' }),
  added: z.array(z.string()).meta({ description: 'The elements of the new version to which nothing is mapped' }),
});
export type MigrationPlan = z.infer<typeof plan>;

export const migrationRoutes = {
  migrateWorkflow: {
    method: 'POST',
    path: '/workflows/{workflowId}/migrate',
    summary: 'Move an instance to another version of its process, or with `dryRun` say whether it can move',
    roles: ['operator'],
    idempotent: true,
    body: migrateRequest,
    response: migrated,
  },
  planMigration: {
    method: 'POST',
    path: '/migrations:plan',
    summary: 'Propose a mapping between two versions of a process, around the entries that are given',
    roles: READERS,
    body: z.strictObject({ workflowType: name, fromVersion: version, ...migrationFields }),
    response: plan,
  },
  checkMigration: {
    method: 'POST',
    path: '/migrations:check',
    summary: 'Say for each instance that matches a filter whether it can move, and why not. Oldest first',
    roles: READERS,
    body: z.strictObject({ filter: filterText, ...migrationFields, ...paging }),
    response: page(check),
  },
} as const satisfies Record<string, Route>;
