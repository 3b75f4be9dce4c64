import type { Problem } from '@millrace/api';

export interface ErrorFacts {
  status?: number;
  code: string;
  detail: string;
  problems?: Problem[];
  filter?: string;
  column?: number;
  length?: number;
  cause?: unknown;
}

/** A call that the server refused, that got no answer, or that could not be sent. */
export class MillraceError extends Error {
  override name = 'MillraceError';
  /** The HTTP status, or 0 if there was no answer. */
  readonly status: number;
  /** Stable, so programs may test it. */
  readonly code: string;
  /** The cause and the next step. It is also the `message`. */
  readonly detail: string;
  /** What is wrong in the files of a refused deployment. */
  readonly problems: Problem[];
  /** For `INVALID_FILTER`: the filter, where its mistake begins, in characters from 1, and how many it covers. */
  readonly filter?: string;
  readonly column?: number;
  readonly length?: number;

  constructor({ status = 0, code, detail, problems = [], filter, column, length, cause }: ErrorFacts) {
    super(detail, cause === undefined ? undefined : { cause });
    this.status = status;
    this.code = code;
    this.detail = detail;
    this.problems = problems;
    this.filter = filter;
    this.column = column;
    this.length = length;
  }
}

export const invalidArgument = (detail: string): MillraceError =>
  new MillraceError({ code: 'INVALID_ARGUMENT', detail });

/** A misspelt `url` or `taskQueue` would otherwise send work, unnoticed, to the default one. */
export function refuseUnknownOptions(options: object, known: readonly string[]): void {
  const unknown = Object.keys(options).find((name) => !known.includes(name));
  if (unknown !== undefined) throw invalidArgument(`There is no option "${unknown}". Use one of ${known.join(', ')}.`);
}

/** The longest delay that a timer can hold. */
export const MAX_DELAY_MS = 2 ** 31 - 1;

export function wholeNumber(option: string, value: number, min: number, max = MAX_DELAY_MS): number {
  if (Number.isInteger(value) && value >= min && value <= max) return value;
  throw invalidArgument(`${option} must be a whole number from ${min} to ${max}, but it is ${String(value)}.`);
}
