import { addDuration, parseInstant, TimeError } from '@millrace/bpmn';
import { invalid } from '../http/api-error.ts';
import { limitVariable, type Limits } from '../limits.ts';

function naming(field: string, read: () => number): number {
  try {
    return read();
  } catch (error) {
    throw error instanceof TimeError ? invalid('INVALID_REQUEST', `${field}: ${error.message}`) : error;
  }
}

/** The length of the duration in a request's `field`, if it begins `now`. */
export const readDuration = (field: string, text: string, now: number): number =>
  naming(field, () => addDuration(now, text) - now);

export const readTime = (field: string, text: string): number => naming(field, () => parseInstant(text));

/** How long a long poll asks to wait. */
export function readWait(text: string | undefined, now: number, { pollMs }: Limits): number {
  const waitMs = text === undefined ? 0 : readDuration('wait', text, now);
  if (waitMs <= pollMs) return waitMs;
  throw invalid(
    'WAIT_TOO_LONG',
    `wait: "${text}" is past the limit of ${pollMs / 1000}s (${limitVariable('pollMs')}). Wait less, and ask again.`,
  );
}
