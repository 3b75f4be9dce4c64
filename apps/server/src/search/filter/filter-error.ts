import type { ProblemDocument } from '@millrace/api';
import { ApiError } from '../../http/api-error.ts';

/** A stretch of a filter, in the indexes of its string. */
export interface Span {
  start: number;
  end: number;
}

const MAX_SHOWN = 40;

const characters = (text: string): number => Array.from(text).length;

/** A mistake in a filter. Its column counts characters from 1. */
export class FilterError extends ApiError {
  readonly column: number;
  readonly length: number;

  /** `predicate` finishes a sentence that starts "At column 12 the filter". */
  constructor(
    readonly filter: string,
    { start, end }: Span,
    predicate: string,
  ) {
    const column = characters(filter.slice(0, start)) + 1;
    super(400, 'INVALID_FILTER', `At column ${column} the filter ${predicate}`);
    this.column = column;
    this.length = characters(filter.slice(start, end));
  }

  override get document(): ProblemDocument {
    return { ...super.document, filter: this.filter, column: this.column, length: this.length };
  }
}

export function expected(filter: string, span: Span, what: string, mend?: string): FilterError {
  const written = Array.from(filter.slice(span.start, span.end));
  const shown = `${written.slice(0, MAX_SHOWN).join('')}${written.length > MAX_SHOWN ? '…' : ''}`;
  const found = shown === '' ? 'it ends there' : `it has ${/^['"]/.test(shown) ? shown : `"${shown}"`}`;
  return new FilterError(filter, span, `needs ${what}, but ${found}.${mend ? ` ${mend}` : ''}`);
}
