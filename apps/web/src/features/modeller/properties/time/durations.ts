import { addDuration, TimeError } from '@millrace/bpmn';
import { formatList } from '../../../../shared/i18n/format.ts';
import { language } from '../../../../shared/i18n/language.ts';

const DAY = 86_400_000;

export const UNITS = {
  second: { iso: 'PT#S', short: 's', ms: 1000 },
  minute: { iso: 'PT#M', short: 'm', ms: 60_000 },
  hour: { iso: 'PT#H', short: 'h', ms: 3_600_000 },
  day: { iso: 'P#D', short: 'd', ms: DAY },
  week: { iso: 'P#W', short: undefined, ms: 7 * DAY },
  month: { iso: 'P#M', short: undefined, ms: undefined },
};

export type Unit = keyof typeof UNITS;
export const UNIT_NAMES = Object.keys(UNITS) as Unit[];

/** The amount is as typed, and empty for no duration. */
export interface Span {
  amount: string;
  unit: Unit;
}

/** The result, or the engine's reason for refusing the text. */
export function attempt<Result>(compute: () => Result): Result | TimeError {
  try {
    return compute();
  } catch (error) {
    if (error instanceof TimeError) return error;
    throw error;
  }
}

/** Nothing if one number and one unit cannot say it. */
export function parseSpan(text: string, unit: Unit = 'hour'): Span | undefined {
  const trimmed = text.trim();
  if (trimmed === '') return { amount: '', unit };
  const amount = /\d+(?:\.\d+)?/.exec(trimmed)?.[0] ?? '';
  const pattern = trimmed.replace(amount, '#');
  const same = UNIT_NAMES.find((each) => pattern === UNITS[each].iso || pattern === `#${UNITS[each].short}`);
  if (same) return { amount, unit: same };

  const ms = attempt(() => addDuration(0, trimmed));
  // Months and years have no fixed length.
  if (typeof ms !== 'number' || /^P[^T]*[YM]/i.test(trimmed)) return undefined;
  const whole = UNIT_NAMES.findLast((each) => ms > 0 && ms % (UNITS[each].ms ?? NaN) === 0) ?? 'second';
  return { amount: String(ms / (UNITS[whole].ms ?? 1)), unit: whole };
}

export function printSpan({ amount, unit }: Span): string {
  const number = amount.replace(',', '.').replace(/^\./, '0.').replace(/\.$/, '');
  return amount === '' ? '' : UNITS[unit].iso.replace('#', number);
}

/** Such as "1 hour and 30 minutes": the two largest units, for a length that need not be exact. */
export function roughly(ms: number): string {
  const words = (amount: number, unit: Unit): string =>
    amount.toLocaleString(language.locale, { style: 'unit', unit, unitDisplay: 'long', maximumFractionDigits: 1 });
  if (ms < 59_500) return words(ms < 10_000 ? ms / 1000 : Math.round(ms / 1000), 'second');
  const minutes = Math.round(ms / 60_000);
  if (minutes < 60) return words(minutes, 'minute');
  const hours = Math.round(ms / 3_600_000);
  const parts: [number, Unit][] =
    minutes < 24 * 60
      ? [
          [Math.floor(minutes / 60), 'hour'],
          [minutes % 60, 'minute'],
        ]
      : [
          [Math.floor(hours / 24), 'day'],
          [hours % 24, 'hour'],
        ];
  return formatList(parts.filter(([amount]) => amount > 0).map(([amount, unit]) => words(amount, unit)));
}
