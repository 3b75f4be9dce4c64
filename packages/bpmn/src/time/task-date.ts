import { addDuration } from './duration.ts';
import { parseInstant } from './instant.ts';

/** A due or follow-up date: a date, a date and time, or a duration from `now`. Throws `TimeError`. */
export const parseTaskDate = (text: string, now: number): number =>
  /^\s*\d{4}-/.test(text) ? parseInstant(text) : addDuration(now, text);
