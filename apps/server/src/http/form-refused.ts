import type { ProblemDocument } from '@millrace/api';
import { ApiError } from './api-error.ts';

type Fields = NonNullable<ProblemDocument['fields']>;

const MAX_IN_DETAIL = 5;

function detailOf(fields: Fields): string {
  const faults = fields.slice(0, MAX_IN_DETAIL).map(({ path, message }) => `${path}: ${message}`);
  const more = fields.length > MAX_IN_DETAIL ? ` And ${fields.length - MAX_IN_DETAIL} more.` : '';
  return `The form does not accept this. ${faults.join(' ')}${more} Correct it, and send it again.`;
}

/** What a form does not accept, field by field. */
export class FormRefused extends ApiError {
  constructor(private readonly fields: Fields) {
    super(400, 'INVALID_FORM', detailOf(fields));
  }

  override get document(): ProblemDocument {
    return { ...super.document, fields: this.fields };
  }
}
