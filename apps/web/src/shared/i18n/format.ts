import type { Json } from '@millrace/api';
import { t } from '../messages.ts';
import { language } from './language.ts';

type Time = string | number | Date;

const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];
const UNITS = [
  { unit: 'minute', ms: MINUTE, below: 60 },
  { unit: 'hour', ms: HOUR, below: 24 },
  { unit: 'day', ms: DAY, below: 45 },
  { unit: 'month', ms: 30.44 * DAY, below: 18 },
] as const;

/** Making an `Intl` formatter costs far more than using one. */
function once<Formatter>(make: (locale: string) => Formatter): () => Formatter {
  let made: Formatter | undefined;
  return () => (made ??= make(language.locale));
}

const numbers = once((locale) => new Intl.NumberFormat(locale, { maximumFractionDigits: 20 }));
const dates = once((locale) => new Intl.DateTimeFormat(locale, { dateStyle: 'medium' }));
const dateTimes = once((locale) => new Intl.DateTimeFormat(locale, { dateStyle: 'medium', timeStyle: 'short' }));
const exactTimes = once((locale) => new Intl.DateTimeFormat(locale, { dateStyle: 'full', timeStyle: 'long' }));
const relativeTimes = once((locale) => new Intl.RelativeTimeFormat(locale));
const lists = {
  and: once((locale) => new Intl.ListFormat(locale, { type: 'conjunction' })),
  or: once((locale) => new Intl.ListFormat(locale, { type: 'disjunction' })),
};

/** Never rounds: it may be an amount that someone is to approve. */
export const formatNumber = (value: number): string => numbers().format(value);
export const formatMoney = (value: number, currency: string): string =>
  value.toLocaleString(language.locale, { style: 'currency', currency, maximumFractionDigits: 20 });
export const formatDate = (time: Time): string => dates().format(new Date(time));
export const formatDateTime = (time: Time): string => dateTimes().format(new Date(time));
/** With seconds and the zone. */
export const formatExactTime = (time: Time): string => exactTimes().format(new Date(time));
export const formatList = (items: string[], joint: 'and' | 'or' = 'and'): string => lists[joint]().format(items);

function inLargestUnit(ms: number): { amount: number; unit: Intl.RelativeTimeFormatUnit } {
  const { unit, ms: size } = UNITS.find((each) => Math.round(Math.abs(ms) / each.ms) < each.below) ?? {
    unit: 'year' as const,
    ms: 365.25 * DAY,
  };
  return { amount: Math.sign(ms) * Math.round(Math.abs(ms) / size), unit };
}

export function formatRelativeTime(time: Time, now = Date.now()): string {
  const ms = new Date(time).getTime() - now;
  if (Math.abs(ms) < MINUTE) return t('justNow');
  const { amount, unit } = inLargestUnit(ms);
  return relativeTimes().format(amount, unit);
}

export function formatDuration(ms: number): string {
  const { amount, unit } = ms < MINUTE ? { amount: Math.round(ms / 1000), unit: 'second' } : inLargestUnit(ms);
  return amount.toLocaleString(language.locale, { style: 'unit', unit, unitDisplay: 'long' });
}

export function formatBytes(bytes: number): string {
  const [amount, unit] = bytes < 1e6 ? [Math.max(bytes / 1e3, bytes && 0.1), 'kilobyte'] : [bytes / 1e6, 'megabyte'];
  return amount.toLocaleString(language.locale, { style: 'unit', unit, maximumFractionDigits: 1 });
}

/** Any value as one line of plain words. */
export function formatValue(value: Json | undefined): string {
  if (value === null || value === undefined || value === '') return t('noValue');
  if (typeof value === 'string') return value;
  if (typeof value === 'number') return formatNumber(value);
  if (typeof value === 'boolean') return t(value ? 'yes' : 'no');
  const parts = Array.isArray(value)
    ? value.map(formatValue)
    : Object.entries(value).map(([name, part]) => t('namedValue', { name, value: formatValue(part) }));
  return parts.join(', ') || t('noValue');
}
