import { z } from 'zod';

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };
export type Variables = Record<string, Json>;

const isObject = (value: unknown): boolean => typeof value === 'object' && value !== null && !Array.isArray(value);

/** Bodies come from a JSON parser, so only the top level needs a check. Not copying keeps every name as it was sent. */
export const variables = z
  .custom<Variables>(isObject, 'Expected a JSON object of variables, such as {"total": 40}')
  .meta({ type: 'object', additionalProperties: true });

export const json = z.custom<Json>().meta({ description: 'Any JSON value' });

/** An id, type or name. The length keeps it within what an index can hold. */
export const name = z.string().min(1).max(255);

export const key = z.string().meta({ description: 'A decimal number that fits a signed 64-bit integer' });

export const time = z.string().meta({ format: 'date-time' });

export const duration = z
  .string()
  .max(64)
  .meta({ description: 'ISO 8601 (PT30S) or short (500ms, 30s, 5m, 24h, 30d)', examples: ['30s'] });

export const reason = z.string().trim().min(1, 'Say why: the reason is kept in the history').max(2000);

export const MAX_PAGE_SIZE = 1000;

export const paging = {
  limit: z.int().min(1).max(MAX_PAGE_SIZE).optional().meta({ description: 'Defaults to 100' }),
  cursor: z.string().max(200).nullish().meta({ description: 'The `next` of the page before' }),
};

export interface Page<Item> {
  items: Item[];
  next: string | null;
}

export const page = <Item extends z.ZodType>(item: Item): z.ZodType<Page<z.output<Item>>> =>
  z.object({ items: z.array(item), next: z.string().nullable() });

export const empty = z.object({});

export const problem = z.object({
  severity: z.enum(['error', 'warning']),
  code: z.string(),
  message: z.string(),
  /** The name of the deployed file that it is in. */
  resource: z.string().optional(),
  elementId: z.string().optional(),
  line: z.int().optional(),
});
export type Problem = z.infer<typeof problem>;

/** The body of every error, sent as `application/problem+json`. */
export const problemDocument = z.object({
  title: z.string(),
  status: z.int(),
  code: z.string(),
  detail: z.string(),
  problems: z.array(problem).optional(),
  fields: z
    .array(z.object({ path: z.string(), message: z.string() }))
    .optional()
    .meta({ description: 'What a form refused, field by field' }),
  filter: z.string().optional().meta({ description: 'The filter that has a mistake' }),
  column: z.int().optional().meta({ description: 'Where that mistake begins, in characters from 1' }),
  length: z.int().optional().meta({ description: 'How many characters it covers' }),
});
export type ProblemDocument = z.infer<typeof problemDocument>;

/** The items of a call that does many things at once. */
export const several = <Item extends z.ZodType>(item: Item): z.ZodArray<Item> => z.array(item).min(1).max(1000);

export const resultsOf = <Result extends z.ZodType>(
  result: Result,
): z.ZodType<(z.output<Result> | ProblemDocument)[]> =>
  z
    .array(z.union([result, problemDocument]))
    .meta({ description: 'For each item, in order: its answer, or the problem that it would have met alone' });
