import { daysInMonth, HOUR_MS, LAST_INSTANT, MINUTE_MS, SECOND_MS, startOfDay } from './calendar.ts';
import { TimeError } from './time-error.ts';
import { fromWallTime, isZone, parseOffset } from './zone.ts';

export interface ZonedInstant {
  time: number;
  /** Absent for UTC. */
  zone?: string;
}

const DATE = String.raw`(?<year>\d{4})-(?<month>\d\d)-(?<day>\d\d)`;
const TIME = String.raw`[T ](?<hour>\d\d):(?<minute>\d\d)(?::(?<second>\d\d)(?:[.,](?<fraction>\d+))?)?`;
const ZONE = String.raw`(?<offset>Z|[+-][\d:]+)?(?:\[(?<bracketed>[\w/+:-]+)\]|@(?<named>[\w/+:-]+))?`;
const INSTANT = new RegExp(`^${DATE}(?:${TIME})?${ZONE}$`, 'i');

const EXAMPLE = '2030-01-31T09:00:00Z or 2030-01-31T09:00:00+01:00[Europe/Berlin]';

/**
 * Reads RFC 3339 as milliseconds since 1970. A zone may follow as `[Europe/Berlin]` or `@Europe/Berlin`; an offset
 * outranks it. With neither, the time is UTC. A date alone is its midnight. Throws `TimeError`.
 */
export function parseInstant(text: string): number {
  return parseZonedInstant(text).time;
}

export function parseZonedInstant(text: string): ZonedInstant {
  const fields = INSTANT.exec(text.trim())?.groups;
  if (!fields) throw new TimeError(text, 'is not a date and time', EXAMPLE);

  const wallTime = wallTimeOf(fields);
  if (wallTime === undefined) throw new TimeError(text, 'names a day or a time of day that does not exist', EXAMPLE);
  const name = fields.bracketed ?? fields.named;
  if (name !== undefined && !isZone(name)) throw new TimeError(text, 'names an unknown time zone', EXAMPLE);
  const offset = fields.offset?.replace(/z/i, '+00:00');
  if (offset && parseOffset(offset) === undefined) throw new TimeError(text, 'has an impossible offset', EXAMPLE);

  const time = fromWallTime(wallTime, offset ?? name ?? '+00:00');
  if (time > LAST_INSTANT) throw new TimeError(text, 'is past the year 9999', EXAMPLE);
  const zone = name ?? offset;
  return zone === undefined || parseOffset(zone) === 0 ? { time } : { time, zone };
}

function wallTimeOf(fields: Record<string, string | undefined>): number | undefined {
  const field = (name: string): number => Number(fields[name] ?? 0);
  const [year, month, day] = [field('year'), field('month') - 1, field('day')];
  if (month < 0 || month > 11 || day < 1 || day > daysInMonth(year, month)) return undefined;

  const milliseconds = Number((fields.fraction ?? '').slice(0, 3).padEnd(3, '0'));
  const pastTheHour = field('minute') * MINUTE_MS + field('second') * SECOND_MS + milliseconds;
  // 24:00:00 is the end of the day, and second 60 is a leap second.
  const hourExists = field('hour') < 24 || (field('hour') === 24 && pastTheHour === 0);
  if (!hourExists || field('minute') > 59 || field('second') > 60) return undefined;
  return startOfDay(year, month, day) + field('hour') * HOUR_MS + pastTheHour;
}
