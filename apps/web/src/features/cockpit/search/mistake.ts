import { isProblem } from '../../../shared/api/problem.ts';

const CONTEXT = 60;

export interface Mistake {
  before: string;
  /** Empty if the filter ends too soon. */
  wrong: string;
  after: string;
}

/** The part of a filter that the server refused, with some text on each side. */
export function mistakeIn(error: unknown): Mistake | undefined {
  if (!isProblem(error, 'INVALID_FILTER') || error.filter === undefined) return undefined;
  // Columns count characters, and a string's indexes do not.
  const characters = Array.from(error.filter);
  const start = (error.column ?? 1) - 1;
  const end = start + (error.length ?? 0);
  return {
    before: (start > CONTEXT ? '…' : '') + characters.slice(Math.max(0, start - CONTEXT), start).join(''),
    wrong: characters.slice(start, end).join(''),
    after: characters.slice(end, end + CONTEXT).join('') + (characters.length > end + CONTEXT ? '…' : ''),
  };
}
