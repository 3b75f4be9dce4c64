import { STATUSES } from '@millrace/api';
import { parseInstant, TimeError } from '@millrace/bpmn';
import { isKey } from '../storage/keys.ts';
import { toRfc3339 } from '../time/clock.ts';
import type { InstanceEntity } from './instance.entity.ts';

export interface Field {
  property: keyof InstanceEntity;
  /** What it can be compared with, for a message. */
  expects: string;
  /** The value for SQL; nothing if the text is not one of this field's. */
  read(this: void, text: string): unknown;
}

const text = (property: Field['property']): Field => ({ property, expects: 'text in quotes', read: (value) => value });

const oneOf = (property: Field['property'], values: readonly string[]): Field => ({
  property,
  expects: `one of ${values.join(', ')}`,
  read: (value) => values.find((known) => known.toLowerCase() === value.toLowerCase()),
});

/** PostgreSQL knows no year 0, and nothing here is older than 1970. */
export const timeForSql = (time: number): string => toRfc3339(Math.max(time, -1));

function readTime(value: string): string | undefined {
  try {
    return timeForSql(parseInstant(value));
  } catch (error) {
    if (error instanceof TimeError) return undefined;
    throw error;
  }
}

const time = (property: Field['property']): Field => ({
  property,
  expects: "a time such as '2030-01-31T09:00:00Z'",
  read: readTime,
});

export const FIELDS = new Map<string, Field>([
  ['workflowId', text('workflowId')],
  ['workflowType', text('workflowType')],
  ['taskQueue', text('taskQueue')],
  ['status', oneOf('status', STATUSES)],
  ['outcome', oneOf('outcome', ['completed', 'compensated'])],
  ['parked', oneOf('parked', ['true', 'false'])],
  ['version', { property: 'version', expects: 'a whole number', read: (value) => /^\d{1,9}$/.exec(value)?.[0] }],
  ['executionId', { property: 'key', expects: 'a key', read: (value) => (isKey(value) ? value : undefined) }],
  ['startTime', time('startTime')],
  ['closeTime', time('closeTime')],
]);
