// The proleptic Gregorian calendar for years far beyond those of Date. It repeats every 400 years, so Date does the
// work within one such era.

const DAYS_PER_ERA = 146_097;
const MS_PER_DAY = 86_400_000;
export const MAX_YEAR = 999_999_999;

export function epochDayOf(year: number, month: number, day: number): number {
  const eras = Math.floor((year - 2000) / 400);
  return Date.UTC(year - eras * 400, month - 1, day) / MS_PER_DAY + eras * DAYS_PER_ERA;
}

export function civilDateOf(epochDay: number): [year: number, month: number, day: number] {
  const eras = Math.floor(epochDay / DAYS_PER_ERA);
  const date = new Date((epochDay - eras * DAYS_PER_ERA) * MS_PER_DAY);
  return [date.getUTCFullYear() + eras * 400, date.getUTCMonth() + 1, date.getUTCDate()];
}

export function daysInMonth(year: number, month: number): number {
  return epochDayOf(year, month + 1, 1) - epochDayOf(year, month, 1);
}

/** Monday is 1. */
export function weekdayOf(epochDay: number): number {
  return ((((epochDay + 3) % 7) + 7) % 7) + 1;
}

/** An ISO week belongs to the year of its Thursday. */
export function isoWeekOf(epochDay: number): number {
  const thursday = epochDay - weekdayOf(epochDay) + 4;
  return Math.floor((thursday - epochDayOf(civilDateOf(thursday)[0], 1, 1)) / 7) + 1;
}
