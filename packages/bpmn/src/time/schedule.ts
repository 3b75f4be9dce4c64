import type { TimerForm } from '../model/events.ts';
import { CYCLE_EXAMPLE, nextCronTime } from './cron.ts';
import { addDuration, addRepeatedly, parseDuration } from './duration.ts';
import { parseInstant, parseZonedInstant } from './instant.ts';
import { TimeError } from './time-error.ts';

/** Repetition `n` is due at `from` plus `n` times `every`, by the clocks of `zone`. The last has the number `last`. */
type Interval = { from: number; every: string; last?: number; zone?: string };

/** How a timer repeats. Histories store it as JSON, so a field's meaning never changes. */
export type Cycle = Interval | { cron: string };

export interface Schedule {
  /** Milliseconds since 1970. */
  dueAt: number;
  cycle?: Cycle;
}

/** The start may hold slashes of its own, in the name of its zone. */
const REPEATING = /^R(?<count>\d{1,15}|-1)?\/(?:(?<start>\d{4}-.*)\/)?(?<every>[^/]*)$/i;

/**
 * When a timer that is armed at `now` first fires; nothing if it never does. A date in the past is given as it is. A
 * cycle whose start is in the past has used up the repetitions before `now`. Throws `TimeError`.
 */
export function scheduleTimer(form: TimerForm, value: string, now: number): Schedule | undefined {
  if (form === 'date') return { dueAt: parseInstant(value) };
  if (form === 'duration') return { dueAt: addDuration(now, value) };
  const text = value.trim();
  return /^R/i.test(text) ? scheduleInterval(text, now) : firstAfter({ cron: text }, now);
}

/** After the firing that was due at `dueAt` happened at `now`: the first repetition later than both. */
export function nextOccurrence(cycle: Cycle, dueAt: number, now: number): Schedule | undefined {
  return firstAfter(cycle, Math.max(dueAt, now));
}

function scheduleInterval(text: string, now: number): Schedule | undefined {
  const { count, start, every } = REPEATING.exec(text)?.groups ?? {};
  if (every === undefined) throw new TimeError(text, 'is not a cycle', CYCLE_EXAMPLE);
  const { months, days, milliseconds } = parseDuration(every);
  if (months + days + milliseconds === 0) throw new TimeError(text, 'repeats with no time between', CYCLE_EXAMPLE);

  const { time: from, zone } = start === undefined ? { time: now, zone: undefined } : parseZonedInstant(start);
  const cycle: Interval = { from, every, ...(zone === undefined ? {} : { zone }) };
  // A start is itself the first repetition. Without one, the first comes an interval from now.
  if (count !== undefined && count !== '-1') cycle.last = Number(count) - (start === undefined ? 0 : 1);
  if (start !== undefined) return firstAfter(cycle, now - 1);
  const dueAt = addDuration(now, every);
  return cycle.last === 0 ? undefined : { dueAt, cycle };
}

function firstAfter(cycle: Cycle, after: number): Schedule | undefined {
  const dueAt = 'cron' in cycle ? nextCronTime(cycle.cron, after) : nextIntervalTime(cycle, after);
  return dueAt === undefined ? undefined : { dueAt, cycle };
}

/** Doubles, then halves, so that any number of missed repetitions costs little. */
function nextIntervalTime({ from, every, last = Infinity, zone }: Interval, after: number): number | undefined {
  const duration = parseDuration(every);
  const timeOf = (repetition: number): number | undefined => addRepeatedly(from, duration, repetition, zone);
  const isOver = (repetition: number): boolean => (timeOf(repetition) ?? Infinity) <= after;

  let over = -1;
  let ahead = 0;
  while (isOver(ahead)) [over, ahead] = [ahead, ahead * 2 + 1];
  while (ahead - over > 1) {
    const middle = Math.floor((over + ahead) / 2);
    if (isOver(middle)) over = middle;
    else ahead = middle;
  }
  return ahead <= last ? timeOf(ahead) : undefined;
}
