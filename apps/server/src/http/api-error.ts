import { STATUS_CODES } from 'node:http';
import type { Problem, ProblemDocument } from '@millrace/api';
import type { Rejection } from '@millrace/engine';

/** A refusal. Its message names the cause and the next step, and is sent as the `detail` of a problem document. */
export class ApiError extends Error {
  override readonly name: string = 'ApiError';

  constructor(
    readonly status: number,
    readonly code: string,
    detail: string,
    readonly problems?: Problem[],
  ) {
    super(detail);
  }

  get document(): ProblemDocument {
    const { status, code, message: detail, problems } = this;
    return { title: STATUS_CODES[status] ?? 'Error', status, code, detail, ...(problems && { problems }) };
  }
}

/** A refusal that ends by itself after `seconds`. */
export class Throttled extends ApiError {
  constructor(
    code: string,
    detail: string,
    readonly seconds: number,
  ) {
    super(429, code, detail);
  }
}

export const invalid = (code: string, detail: string): ApiError => new ApiError(400, code, detail);
export const notFound = (code: string, detail: string): ApiError => new ApiError(404, code, detail);
export const conflict = (code: string, detail: string): ApiError => new ApiError(409, code, detail);

const STATUS_OF_REJECTION = { invalid: 400, forbidden: 403, missing: 404, conflict: 409 } as const;

export const fromRejection = ({ kind, code, message }: Rejection): ApiError =>
  new ApiError(STATUS_OF_REJECTION[kind], code, message);

/** The same words whether it never existed or is in another namespace. */
export const unknownKey = (kind: string): ApiError =>
  notFound(`${kind.toUpperCase()}_NOT_FOUND`, `No ${kind} has this key. Check the key.`);

export function unknownWorkflow(workflowId: string, executionId?: string): ApiError {
  const what = `${executionId === undefined ? '' : `instance ${executionId} of a `}workflow "${workflowId}"`;
  return notFound('WORKFLOW_NOT_FOUND', `There is no ${what} in this namespace. Check the id and the namespace.`);
}

export const overloaded = (): ApiError =>
  new ApiError(503, 'OVERLOADED', 'The server has more requests waiting than it may hold. Try again shortly.');

export const busy = (): ApiError =>
  new ApiError(503, 'BUSY', 'Other work holds what this request needs. Nothing was changed. Try again shortly.');
