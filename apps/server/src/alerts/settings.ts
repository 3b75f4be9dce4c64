import type { AlertCondition } from '@millrace/api';
import { invalid } from '../http/api-error.ts';
import { readDuration } from '../time/durations.ts';
import type { Settings } from './rules.repository.ts';

export const DEFAULT_QUIET_TIME = '1m';

/** A day is as far back as workers are remembered. */
const BOUNDS = {
  parkedTooLong: ['1s', '365d'],
  failureShare: ['1m', '24h'],
  noWorker: ['1s', '24h'],
  longWait: ['1s', '365d'],
  quiet: ['1s', '24h'],
} as const;

/** Counted from a fixed day, so that a month in a rule is always as long. */
export const lengthOf = (duration: string, field = 'duration'): number => readDuration(field, duration, 0);

function checkDuration(field: string, duration: string, [least, most]: readonly [string, string]): void {
  const length = lengthOf(duration, field);
  if (length >= lengthOf(least) && length <= lengthOf(most)) return;
  throw invalid('INVALID_REQUEST', `${field}: "${duration}" is out of range. Give a time from ${least} to ${most}.`);
}

function checkCondition(condition: AlertCondition): void {
  if ('for' in condition) checkDuration('condition.for', condition.for, BOUNDS[condition.type]);
  if ('within' in condition) checkDuration('condition.within', condition.within, BOUNDS[condition.type]);
}

export function checkDurations({ condition, quietFor }: Partial<Settings>): void {
  if (condition) checkCondition(condition);
  if (quietFor !== undefined) checkDuration('quietFor', quietFor, BOUNDS.quiet);
}
