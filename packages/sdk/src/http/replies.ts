import type { ProblemDocument } from '@millrace/api';
import { MillraceError } from '../errors.ts';
import type { HttpReply } from './connection.ts';

export const UNREACHABLE = 'UNREACHABLE';
export const UNEXPECTED_ANSWER = 'UNEXPECTED_ANSWER';
export const STALE_EPOCH = 'STALE_EPOCH';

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

/** What a node refuses in the same way, had the call told it of the newer epoch. */
export function staleAnswer(origin: string): MillraceError {
  const detail =
    `${origin} answered from a database that another has replaced, so its answer does not count. ` +
    'Stop that node, and give the client the address of one on the new database.';
  return new MillraceError({ status: 503, code: STALE_EPOCH, detail });
}

export const systemCode = (error: unknown): string =>
  error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : '';

/** `before` is what another node answered, which may be the real trouble: its database is away, say. */
export function unreachable(cause: unknown, origin: string, nodes: number, before?: string): MillraceError {
  const why = (cause instanceof Error && cause.message.trim()) || systemCode(cause);
  const which = nodes > 1 ? `${origin}, the last one tried of ${nodes} addresses` : origin;
  const next = before ? `Before that, ${before}` : 'Check that it runs there, or set MILLRACE_URL.';
  const detail = `No answer from Millrace at ${which} (${why}). ${next}`;
  return new MillraceError({ code: UNREACHABLE, detail, cause });
}
