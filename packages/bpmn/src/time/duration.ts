import { addMonths, DAY_MS, HOUR_MS, LAST_INSTANT, MINUTE_MS, SECOND_MS } from './calendar.ts';
import { TimeError } from './time-error.ts';
import { fromWallTime, toWallTime } from './zone.ts';

/** Months and days are kept apart because their length depends on the calendar and the zone. */
export interface Duration {
  months: number;
  days: number;
  milliseconds: number;
}

const WHOLE = String.raw`(\d{1,20})`;
const DECIMAL = String.raw`(\d{1,20}(?:[.,]\d{1,20})?)`;
const ISO = new RegExp(
  `^P(?=.)(?:${WHOLE}Y)?(?:${WHOLE}M)?(?:${DECIMAL}W)?(?:${DECIMAL}D)?` +
    `(?:T(?=.)(?:${DECIMAL}H)?(?:${DECIMAL}M)?(?:${DECIMAL}S)?)?$`,
  'i',
);
// Lower case only, since 1M could mean a month, and no comma, since 1,000s could mean a thousand.
const SHORT = /^(\d{1,20}(?:\.\d{1,20})?) ?(ms|s|m|h|d)$/;
const SHORT_UNIT_MS: Record<string, number> = { ms: 1, s: SECOND_MS, m: MINUTE_MS, h: HOUR_MS, d: DAY_MS };

const EXAMPLE = 'PT30S, PT1H30M, P2D or 5m';

/** Adds an ISO 8601 or short duration in UTC. Months clamp to the month's last day. Throws `TimeError`. */
export function addDuration(time: number, duration: string): number {
  const end = addRepeatedly(time, parseDuration(duration), 1);
  if (end === undefined) throw new TimeError(duration, 'ends past the year 9999', EXAMPLE);
  return end;
}

/** Goes back by the months first, which clamp to the month's last day. Throws `TimeError`. */
export function subtractDuration(time: number, duration: string): number {
  const { months, days, milliseconds } = parseDuration(duration);
  const start = addMonths(time, -months) - days * DAY_MS - milliseconds;
  if (new Date(start).getUTCFullYear() >= 0) return start;
  throw new TimeError(duration, 'begins before the year 0', EXAMPLE);
}

export function parseDuration(text: string): Duration {
  const trimmed = text.trim();
  const duration = parseUnsigned(trimmed);
  if (duration) return duration;
  if (parseUnsigned(trimmed.replaceAll('-', ''))) throw new TimeError(text, 'is a negative duration', EXAMPLE);
  throw new TimeError(text, 'is not a duration', EXAMPLE);
}

/**
 * Adds `times` durations in one step, so that a clamped month does not shift the later ones. Months and days keep
 * the time on the zone's clocks. Gives nothing past the year 9999.
 */
export function addRepeatedly(time: number, duration: Duration, times: number, zone?: string): number | undefined {
  let end = time;
  if (times > 0 && duration.months + duration.days > 0) {
    const from = zone ? toWallTime(time, zone) : time;
    const wallTime = addMonths(from, duration.months * times) + duration.days * times * DAY_MS;
    if (Number.isNaN(wallTime) || wallTime > LAST_INSTANT + DAY_MS) return undefined;
    end = zone ? fromWallTime(wallTime, zone) : wallTime;
  }
  end += duration.milliseconds * times;
  return end <= LAST_INSTANT ? end : undefined;
}

function parseUnsigned(text: string): Duration | undefined {
  const [, amount, unit = ''] = SHORT.exec(text) ?? [];
  const unitMs = SHORT_UNIT_MS[unit];
  if (unitMs === DAY_MS) return withDays(0, scale(amount, DAY_MS), 0);
  if (unitMs) return withDays(0, 0, scale(amount, unitMs));

  const match = ISO.exec(text);
  if (!match) return undefined;
  const [, years, months, weeks, days, hours, minutes, seconds] = match;
  return withDays(
    scale(years, 12) + scale(months, 1),
    scale(weeks, 7 * DAY_MS) + scale(days, DAY_MS),
    scale(hours, HOUR_MS) + scale(minutes, MINUTE_MS) + scale(seconds, SECOND_MS),
  );
}

function withDays(months: number, daysMs: number, timeMs: number): Duration {
  return { months, days: Math.floor(daysMs / DAY_MS), milliseconds: (daysMs % DAY_MS) + timeMs };
}

/** Multiplies exactly, and rounds up so that no timer fires early. */
function scale(amount: string | undefined, factor: number): number {
  if (amount === undefined) return 0;
  const [whole = '', fraction = ''] = amount.split(/[.,]/);
  const divisor = 10n ** BigInt(fraction.length);
  return Number((BigInt(whole + fraction) * BigInt(factor) + divisor - 1n) / divisor);
}
