import type { ProblemDocument } from '@millrace/api';
import { ApiError, invalid } from '../http/api-error.ts';
import { FormRefused } from '../http/form-refused.ts';
import { digestOf, shortHashOf } from '../storage/hashes.ts';

/** What lets a repeat be known: of a request with an `Idempotency-Key`, or of a follow-up. */
export interface Receipt {
  /** In hex. */
  id: string;
  /** A hash of the body. */
  fingerprint: string;
}

/** An answer, in a form that can be stored. */
export type Outcome<Value = unknown> =
  | { value: Value }
  | { refusal: Pick<ProblemDocument, 'status' | 'code' | 'detail' | 'fields'> };

const MAX_KEY_LENGTH = 255;

const idOf = (...parts: (string | number)[]): string => digestOf(...parts).toString('hex', 0, 16);

/** The order of an object's fields is no part of a body's meaning. */
function sortFields(_name: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([one], [other]) => (one < other ? -1 : 1)));
}

export function receiptForRequest(scope: (string | number)[], key: string, body: unknown): Receipt {
  if (key === '' || key.length > MAX_KEY_LENGTH) {
    throw invalid(
      'INVALID_IDEMPOTENCY_KEY',
      `Idempotency-Key must have 1 to ${MAX_KEY_LENGTH} characters. Use a UUID.`,
    );
  }
  return { id: idOf('request', ...scope, key), fingerprint: shortHashOf(JSON.stringify(body ?? null, sortFields)) };
}

/** `step` tells apart the several things that one follow-up may do. */
export const receiptForFollowUp = (key: string, step: string): Receipt => ({
  id: idOf('follow-up', key, step),
  fingerprint: '0',
});

/** Runs `work`, and turns its refusal into an outcome. Any other failure passes. */
export async function outcomeOf<Value>(work: () => Value | Promise<Value>): Promise<Outcome<Value>> {
  try {
    return { value: await work() };
  } catch (error) {
    if (!(error instanceof ApiError) || error.status >= 429) throw error;
    const { status, code, detail, fields } = error.document;
    return { refusal: { status, code, detail, ...(fields && { fields }) } };
  }
}

export function valueOf<Value>(outcome: Outcome<Value>): Value {
  if ('value' in outcome) return outcome.value;
  const { status, code, detail, fields } = outcome.refusal;
  throw fields ? new FormRefused(fields) : new ApiError(status, code, detail);
}
