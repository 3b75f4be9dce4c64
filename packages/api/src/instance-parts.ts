import { z } from 'zod';
import { json, key, time } from './common.ts';
import { evaluatedDecision } from './decisions.ts';
import { effectSummary } from './ledger.ts';

// What the answers about one instance are made of.

export const iteration = z
  .array(z.int())
  .optional()
  .meta({ description: 'Which iteration of each loop around it, from 1, the outermost first' });

export const abridged = z
  .literal(true)
  .optional()
  .meta({ description: 'Long texts and lists in it are cut short. The history has them whole' });

/** An event, and the version of the process that the instance was on then. */
export const moment = { event: z.int(), at: time, version: z.int() };

const setter = z.object({
  ...moment,
  source: z.enum(['start', 'job', 'task', 'message', 'signal', 'call', 'decision', 'step', 'incident', 'operator']),
  elementId: z.string().optional().meta({ description: 'Absent if it came with the start' }),
  by: z.string().optional().meta({ description: 'The person, key or worker. Absent if the engine worked it out' }),
  name: z.string().optional().meta({ description: 'Of the message, the signal, the decision or the calling workflow' }),
  reason: z.string().optional(),
});
export type Setter = z.infer<typeof setter>;

export const scopePlace = z.object({
  id: z.int().meta({ description: 'The number of the event that opened it; 0 for the process' }),
  elementId: z.string(),
  iteration,
  isCopy: z
    .literal(true)
    .optional()
    .meta({ description: 'It holds what a step saw, for undoing or checking that step' }),
});
export type ScopePlace = z.infer<typeof scopePlace>;

const heldVariable = z.object({ name: z.string(), value: json, abridged, setBy: setter.nullable() });
export type HeldVariable = z.infer<typeof heldVariable>;

export const variableScope = scopePlace.extend({ variables: z.array(heldVariable) });
export type VariableScope = z.infer<typeof variableScope>;

export const variableChange = z.object({ scope: scopePlace, value: json, abridged, setBy: setter });
export type VariableChange = z.infer<typeof variableChange>;

export const pathStep = z.object({
  elementId: z.string(),
  entered: z.int().meta({ description: 'Each iteration counts. For a flow, how often it was taken' }),
  completed: z.int(),
  interrupted: z.int(),
  compensated: z.int(),
  active: z.int(),
  parked: z.int(),
  choices: z.int(),
});
export type PathStep = z.infer<typeof pathStep>;

const waitOf = <Kind extends string, Facts extends z.ZodRawShape>(
  kind: Kind,
  facts: Facts,
): z.ZodObject<typeof waiting & { kind: z.ZodLiteral<Kind> } & Facts> =>
  z.object({ ...waiting, kind: z.literal(kind), ...facts });

const waiting = { key, elementId: z.string(), iteration, since: time };

export const instanceWait = z.discriminatedUnion('kind', [
  waitOf('incident', { code: z.string(), message: z.string(), owner: z.string() }),
  waitOf('job', {
    jobType: z.string(),
    status: z.enum(['ready', 'running', 'backingOff', 'held']),
    attempt: z.int(),
    operationKey: z.string(),
    retryAt: time.optional(),
  }),
  waitOf('task', { assignee: z.string().optional(), candidates: z.array(z.string()), dueAt: time.optional() }),
  waitOf('timer', { dueAt: time }),
  waitOf('deadline', { dueAt: time }),
  waitOf('message', { name: z.string(), correlationKey: z.string() }),
  waitOf('signal', { name: z.string() }),
  waitOf('condition', {}),
  waitOf('child', { workflowId: z.string() }),
  waitOf('caller', { code: z.string() }),
  z.object({ kind: z.literal('join'), elementId: z.string(), iteration, missing: z.array(z.string()) }),
]);
export type InstanceWait = z.infer<typeof instanceWait>;

export const instanceEffect = effectSummary.extend({
  since: time,
  compensates: z.string().optional(),
  receipt: json.optional(),
  abridged,
});
export type InstanceEffect = z.infer<typeof instanceEffect>;

const valueRead = z.object({
  path: z.array(z.string()).meta({ examples: [['order', 'total']] }),
  value: json,
  abridged,
  missing: z.literal(true).optional().meta({ description: 'There was no such variable or key, so it counted as null' }),
  setBy: setter.nullable(),
});
export type ValueRead = z.infer<typeof valueRead>;

const branch = z.object({
  flowId: z.string(),
  targetId: z.string(),
  taken: z.boolean(),
  isDefault: z.boolean(),
  condition: z.string().optional(),
  result: z.boolean().optional().meta({ description: 'Absent if its condition was not tested, or could not be' }),
  reads: z.array(valueRead),
});
export type Branch = z.infer<typeof branch>;

const chosen = {
  ...moment,
  elementId: z.string(),
  iteration,
  failure: z.string().optional().meta({ description: 'The message of the incident that it led to' }),
};

export const choice = z.discriminatedUnion('kind', [
  z.object({
    ...chosen,
    kind: z.enum(['conditions', 'race', 'unconditional']),
    arrivedBy: z.array(z.string()).meta({ description: 'The flows whose tokens it took' }),
    branches: z.array(branch),
  }),
  z.object({
    ...chosen,
    kind: z.literal('decision'),
    decisionId: z.string(),
    decisionVersion: z.int(),
    reads: z.array(valueRead),
    trace: z.array(evaluatedDecision),
    abridged,
  }),
]);
export type InstanceChoice = z.infer<typeof choice>;
