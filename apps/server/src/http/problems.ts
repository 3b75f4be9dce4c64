import type { Route } from '@millrace/api';
import { Catch, HttpException, type ArgumentsHost, type ExceptionFilter } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { CommitUnknown, isLockTimeout, isRace, isUnavailable } from '../database/errors.ts';
import { limitVariable } from '../limits.ts';
import { report } from '../support/report.ts';
import { ApiError, busy, Throttled } from './api-error.ts';

const DISCARD_MS = 2000;

const MENDS = {
  deploymentBytes: 'Send fewer files at a time.',
  attachmentBytes: 'Attach a smaller file.',
  bodyBytes: 'Keep large data elsewhere, and send a reference to it.',
} as const;

export const bodyLimitOf = (route: Route | undefined): keyof typeof MENDS =>
  route?.multipart || route?.carriesFiles
    ? 'deploymentBytes'
    : route?.stream === 'upload'
      ? 'attachmentBytes'
      : 'bodyBytes';

export function tooLarge({ routeOptions: { bodyLimit, config } }: FastifyRequest): ApiError {
  const limit = bodyLimitOf(config.route);
  const [variable, mend] = [limitVariable(limit), MENDS[limit]];
  return new ApiError(413, 'BODY_TOO_LARGE', `The body is past the limit of ${bodyLimit} bytes (${variable}). ${mend}`);
}

function fromFramework(status: number, message: string, request: FastifyRequest): ApiError {
  if (status === 413) return tooLarge(request);
  if (status !== 404) return new ApiError(status, 'INVALID_REQUEST', `${message}. Correct the request.`);
  const path = request.url.split('?')[0]?.slice(0, 200);
  return new ApiError(404, 'ROUTE_NOT_FOUND', `There is no ${request.method} ${path}. /openapi.json lists the calls.`);
}

/** Logs an error that is not a refusal, as a failure of `what`. */
export function problemOf(error: unknown, what: string): ApiError {
  if (error instanceof ApiError) return error;
  report(`${what} failed`, error);
  if (error instanceof CommitUnknown) {
    const detail =
      'The database went away during a commit, and has not come back, so the request may or may not have taken ' +
      'effect. Send it again, with the same Idempotency-Key.';
    return new ApiError(503, 'OUTCOME_UNKNOWN', detail);
  }
  if (isUnavailable(error)) {
    const detail = 'The database is unavailable. Send the request again, with the same Idempotency-Key.';
    return new ApiError(503, 'DATABASE_UNAVAILABLE', detail);
  }
  if (isLockTimeout(error) || isRace(error)) return busy();
  return new ApiError(500, 'INTERNAL_ERROR', "Millrace failed at this request. The server's log has the cause.");
}

function toApiError(error: unknown, request: FastifyRequest): ApiError {
  const status = error instanceof HttpException ? error.getStatus() : (error as { statusCode?: number }).statusCode;
  if (error instanceof Error && status && status < 500) return fromFramework(status, error.message, request);
  return problemOf(error, `${request.method} ${request.routeOptions.url}`);
}

/**
 * Closing a connection with some of the request unread resets it, and the client then loses the answer. So the rest is
 * read and dropped first, for a limited time.
 */
function afterBody({ raw }: FastifyRequest, reply: FastifyReply, send: () => void): void {
  if (raw.complete || raw.destroyed) return send();
  const finish = (): void => {
    clearTimeout(timer);
    raw.off('end', finish).off('close', finish);
    if (!raw.complete) reply.header('connection', 'close');
    send();
  };
  const timer = setTimeout(finish, DISCARD_MS);
  raw.once('end', finish).once('close', finish).unpipe().resume();
}

export function sendProblem(error: unknown, request: FastifyRequest, reply: FastifyReply): void {
  const { status, document } = toApiError(error, request);
  if (status === 401) reply.header('www-authenticate', 'Bearer');
  if (status === 429 || status === 503) reply.header('retry-after', error instanceof Throttled ? error.seconds : 1);
  reply.status(status).type('application/problem+json');
  afterBody(request, reply, () => void reply.send(JSON.stringify(document)));
}

@Catch()
export class ProblemFilter implements ExceptionFilter {
  catch(error: unknown, host: ArgumentsHost): void {
    sendProblem(error, ...host.getArgs<[FastifyRequest, FastifyReply]>());
  }
}
