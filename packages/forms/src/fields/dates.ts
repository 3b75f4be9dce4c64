import type { JsonObject } from '@millrace/feel';

const TIME = /^([01]\d|2[0-3]):[0-5]\d(:[0-5]\d(\.\d{1,9})?)?(Z|[+-]([01]\d|2[0-3]):[0-5]\d)?$/;
const HOUR_MS = 3_600_000;

const dayOf = (at: number): string => new Date(at).toISOString().slice(0, 10);

export function isDate(text: string): boolean {
  const at = /^\d{4}-\d\d-\d\d$/.test(text) ? Date.parse(text) : Number.NaN;
  return !Number.isNaN(at) && dayOf(at) === text;
}

export const isTime = (text: string): boolean => TIME.test(text);

export const isDateTime = (text: string): boolean =>
  isDate(text.slice(0, 10)) && text[10] === 'T' && isTime(text.slice(11));

export const subtypeOf = ({ subtype }: JsonObject): 'date' | 'time' | 'datetime' =>
  subtype === 'time' || subtype === 'datetime' ? subtype : 'date';

/** The person's zone is not known, so a day has passed only when it has in all of them. */
export function hasPassed(text: string, now: number): boolean {
  const margin = text.length > 10 ? 24 * HOUR_MS : 12 * HOUR_MS;
  return text.slice(0, 10) < dayOf(now - margin);
}
