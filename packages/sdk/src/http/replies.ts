import type { ProblemDocument } from '@millrace/api';
import { MillraceError } from '../errors.ts';
import type { HttpReply } from './connection.ts';

export const UNREACHABLE = 'UNREACHABLE';
export const UNEXPECTED_ANSWER = 'UNEXPECTED_ANSWER';

export function parseObject(text: string): object | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === 'object' && value !== null ? value : undefined;
  } catch {
    return undefined;
  }
}

const isProblem = (body: Partial<ProblemDocument> | undefined): body is ProblemDocument =>
  typeof body?.code === 'string' && typeof body.detail === 'string';

export function refusal({ status, text }: HttpReply, origin: string): MillraceError {
  const body = parseObject(text);
  if (isProblem(body)) {
    const { code, detail, problems, filter, column, length } = body;
    return new MillraceError({ status, code, detail, problems, filter, column, length });
  }
  const excerpt = JSON.stringify(text.slice(0, 120));
  const detail =
    `${origin} answered ${status} with ${excerpt}, which is not what Millrace sends. ` +
    'Check the address, and any proxy in between.';
  return new MillraceError({ status, code: UNEXPECTED_ANSWER, detail });
}

export const systemCode = (error: unknown): string =>
  error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : '';

export function unreachable(cause: unknown, origin: string): MillraceError {
  const why = (cause instanceof Error && cause.message.trim()) || systemCode(cause);
  const detail = `No answer from Millrace at ${origin} (${why}). Check that it runs there, or set MILLRACE_URL.`;
  return new MillraceError({ code: UNREACHABLE, detail, cause });
}
