import type { Column, Json } from '@millrace/api';
import { isDate, isDateTime } from '@millrace/forms';
import { formatDate, formatDateTime, formatMoney, formatValue } from '../i18n/format.ts';
import { language } from '../i18n/language.ts';

interface Hints {
  /** Of the variable. The digits of an `orderId` or a `year` are not grouped. */
  name?: string;
  decimalDigits?: number;
  /** Text is not read as a date. */
  isVerbatim?: boolean;
}

const IDENTIFIER =
  /(^|[._ ])(id|no|nr|number|year|code|key|zip|account)$|[a-z](Id|ID|No|Nr|Number|Year|Code|Key|Account)$/;

/** A value on one line, in the person's locale. A number is never rounded. */
export function plainWords(value: Json, { name = '', decimalDigits = 0, isVerbatim = false }: Hints = {}): string {
  if (typeof value === 'number') {
    const minimumFractionDigits = Math.min(Math.max(Math.trunc(decimalDigits) || 0, 0), 20);
    return value.toLocaleString(language.locale, {
      useGrouping: !IDENTIFIER.test(name),
      minimumFractionDigits,
      maximumFractionDigits: 20,
    });
  }
  if (typeof value === 'string' && !isVerbatim) {
    // Without a time, a date would be read as midnight in UTC, which is the day before in America.
    if (isDate(value)) return formatDate(`${value}T00:00`);
    if (isDateTime(value)) return formatDateTime(value);
  }
  return formatValue(value);
}

/** A column of a case reads the same wherever it is shown. */
export const columnWords = ({ name, value, currency }: Column): string =>
  currency && typeof value === 'number'
    ? formatMoney(value, currency)
    : plainWords(value, { name: name.toLowerCase() });

export const isFilled = ({ value }: Column): boolean => value !== null && value !== '';
