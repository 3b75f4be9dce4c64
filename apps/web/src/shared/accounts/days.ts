// An absence is kept as two instants, and chosen as whole days in the browser's time zone.

const padded = (value: number, length = 2): string => String(value).padStart(length, '0');

/** As a date input holds it. */
export function dayOf(time: number | string): string {
  const date = new Date(time);
  return `${padded(date.getFullYear(), 4)}-${padded(date.getMonth() + 1)}-${padded(date.getDate())}`;
}

export const startOf = (day: string): string => new Date(`${day}T00:00`).toISOString();

/** Counts by the calendar, since not every day has 24 hours. */
export function endOf(day: string): string {
  const date = new Date(`${day}T12:00`);
  return new Date(date.getFullYear(), date.getMonth(), date.getDate() + 1).toISOString();
}

/** `until` is the first instant at which they are back. */
export const lastMomentBefore = (until: string): number => Date.parse(until) - 1;
