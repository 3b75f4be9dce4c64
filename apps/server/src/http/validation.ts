import type { z } from 'zod';
import { invalid } from './api-error.ts';

const MAX_ISSUES = 10;

/** Many languages send a field that was never set as null. Only a checkpoint can mean it. */
function withoutNulls(input: unknown): unknown {
  if (typeof input !== 'object' || input === null || Array.isArray(input)) return input;
  if (!Object.values(input).includes(null)) return input;
  return Object.fromEntries(Object.entries(input).filter(([name, value]) => value !== null || name === 'checkpoint'));
}

function describe(issue: z.core.$ZodIssue, schema: z.ZodType, whole: string): string {
  const where = issue.path.join('.') || whole;
  if (issue.code !== 'unrecognized_keys') {
    return issue.message.endsWith('received undefined') ? `${where} is missing` : `${where}: ${issue.message}`;
  }
  const unknown = issue.keys.slice(0, MAX_ISSUES).map((key) => JSON.stringify(key.slice(0, 60)));
  const known = issue.path.length === 0 && 'shape' in schema ? Object.keys(schema.shape as object) : [];
  return `${where} has no field ${unknown.join(', ')}${known.length > 0 ? ` (it takes ${known.join(', ')})` : ''}`;
}

export function validate(schema: z.ZodType, input: unknown, whole: 'The body' | 'The query'): unknown {
  const result = schema.safeParse(withoutNulls(input));
  if (result.success) return result.data;
  const causes = result.error.issues.slice(0, MAX_ISSUES).map((issue) => describe(issue, schema, whole));
  throw invalid('INVALID_REQUEST', `${causes.join('. ')}. Correct the request; /openapi.json describes it.`);
}
