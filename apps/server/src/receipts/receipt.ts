import type { ProblemDocument } from '@millrace/api';
import { ApiError, invalid } from '../http/api-error.ts';
import { FormRefused } from '../http/form-refused.ts';
import { SetAsideRefusal } from '../set-aside/refusal.ts';
import { hexDigestOf, shortHashOf } from '../storage/hashes.ts';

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
  /** With `setAside`, it lasts only while the instance with that key is set aside. */
  | { refusal: Pick<ProblemDocument, 'status' | 'code' | 'detail' | 'fields'>; setAside?: string };

const MAX_KEY_LENGTH = 255;

const idOf = (...parts: (string | number)[]): string => hexDigestOf(...parts).slice(0, 32);

/** The order of an object's fields is no part of a body's meaning. */
function canonical(value: unknown): string {
  if (typeof value !== 'object' || value === null) return JSON.stringify(value ?? null);
  if (Array.isArray(value)) return `[${value.map(canonical).join()}]`;
  const fields = value as Record<string, unknown>;
  let text = '';
  for (const name of Object.keys(fields).sort())
    if (fields[name] !== undefined) text += `${name.length}:${name}${canonical(fields[name])},`;
  return `{${text}}`;
}

export function receiptForRequest(scope: (string | number)[], key: string, body: unknown): Receipt {
  if (key === '' || key.length > MAX_KEY_LENGTH) {
    throw invalid(
      'INVALID_IDEMPOTENCY_KEY',
      `Idempotency-Key must have 1 to ${MAX_KEY_LENGTH} characters. Use a UUID.`,
    );
  }
  return { id: idOf('request', ...scope, key), fingerprint: shortHashOf(canonical(body)) };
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
    const refusal = { status, code, detail, ...(fields && { fields }) };
    return error instanceof SetAsideRefusal ? { refusal, setAside: error.instanceKey } : { refusal };
  }
}

export function valueOf<Value>(outcome: Outcome<Value>): Value {
  if ('value' in outcome) return outcome.value;
  const { status, code, detail, fields } = outcome.refusal;
  throw fields ? new FormRefused(fields) : new ApiError(status, code, detail);
}
