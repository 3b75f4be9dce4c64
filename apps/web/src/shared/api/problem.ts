import type { ProblemDocument } from '@millrace/api';
import { t } from '../messages.ts';

/** A refusal by the server, or its silence: then `status` is 0 and `code` is `NO_ANSWER`. */
export class ApiProblem extends Error {
  readonly status: number;
  readonly code: string;
  /** What a form refused, field by field. */
  readonly fields: NonNullable<ProblemDocument['fields']>;
  /** A filter, where its mistake begins, in characters from 1, and how many that covers. */
  readonly filter?: string;
  readonly column?: number;
  readonly length?: number;

  constructor(
    { status, code, detail, fields = [], filter, column, length }: Omit<ProblemDocument, 'title'>,
    readonly retryAfterSeconds?: number,
  ) {
    super(detail);
    this.status = status;
    this.code = code;
    this.fields = fields;
    this.filter = filter;
    this.column = column;
    this.length = length;
  }

  /** Whether the same call may well succeed later. It may also have taken effect already. */
  get isPassing(): boolean {
    return this.status === 0 || this.status >= 500;
  }
}

export const noAnswer = (): ApiProblem => new ApiProblem({ status: 0, code: 'NO_ANSWER', detail: t('noAnswer') });

export async function problemIn(response: Response): Promise<ApiProblem> {
  const { status, headers } = response;
  const document: Partial<ProblemDocument> | null = await response.json().catch(() => null);
  // A proxy's error page is no problem document.
  const { code = 'BAD_ANSWER', detail = t('badAnswer', { status }), ...rest } = document ?? {};
  return new ApiProblem({ ...rest, status, code, detail }, Number(headers.get('retry-after')) || undefined);
}

/** Whether it is a problem, and if codes are given, one of those. */
export const isProblem = (error: unknown, ...codes: string[]): error is ApiProblem =>
  error instanceof ApiProblem && (codes.length === 0 || codes.includes(error.code));

/** A sentence to show for whatever was thrown. */
export const messageOf = (error: unknown): string => (isProblem(error) ? error.message : t('unexpected'));
