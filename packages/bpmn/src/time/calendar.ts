export const SECOND_MS = 1000;
export const MINUTE_MS = 60 * SECOND_MS;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

/** The end of the year 9999, the last that RFC 3339 can write. */
export const LAST_INSTANT = Date.UTC(10_000, 0, 1) - 1;

/** Unlike `Date.UTC`, this takes the years 0 to 99 as they are. `month` counts from 0 and may overflow. */
export function startOfDay(year: number, month: number, day: number): number {
  return new Date(0).setUTCFullYear(year, month, day);
}

export function daysInMonth(year: number, month: number): number {
  return new Date(startOfDay(year, month + 1, 0)).getUTCDate();
}

/** Keeps the day of the month, or takes the last day of a shorter month. */
export function addMonths(time: number, months: number): number {
  const date = new Date(time);
  const month = date.getUTCMonth() + months;
  return date.setUTCMonth(month, Math.min(date.getUTCDate(), daysInMonth(date.getUTCFullYear(), month)));
}
