import type { Run } from '../run.ts';
import {
  DAY,
  daysDuration,
  type DaysDuration,
  FeelDate,
  FeelDateTime,
  FeelTime,
  HOUR,
  MINUTE,
  monthsDuration,
  type MonthsDuration,
  SECOND,
  type Temporal,
} from './temporal.ts';
import { isZone } from './zones.ts';

const DATE = /^(-?(?:\d{4}|[1-9]\d{4,8}))-(\d\d)-(\d\d)$/;
const TIME = /^(\d\d):(\d\d)(?::(\d\d)(?:\.(\d{1,30}))?)?([Zz]|[+-]\d\d:\d\d(?::\d\d)?)?(?:@(.+)|\[(.+)\])?$/;
const MONTHS = /^(-?)P(?=.)(?:(\d{1,20})Y)?(?:(\d{1,20})M)?$/;
const DAYS =
  /^(-?)P(?=.)(?:(\d{1,20})W)?(?:(\d{1,20})D)?(?:T(?=.)(?:(\d{1,20})H)?(?:(\d{1,20})M)?(?:(\d{1,20})(?:\.(\d{0,30}))?S)?)?$/;
const NANOS_PER_DAY = Number(DAY);
export const MAX_OFFSET_SECONDS = 18 * 3600;
export const ZONE_STEPS = 400;

/** Pays for reading the text as a date, time or duration. Named zones are by far the dearest. */
export function spendOnParsing(text: string, run: Run): void {
  run.spendOnText(text.length);
  run.spend(/[@[]/.test(text) ? ZONE_STEPS : 15);
}

export function parseDate(text: string): FeelDate | undefined {
  const match = DATE.exec(text);
  return match ? FeelDate.of(Number(match[1]) + 0, Number(match[2]), Number(match[3])) : undefined;
}

export function parseTime(text: string): FeelTime | undefined {
  const time = parseClock(text.startsWith('T') ? text.slice(1) : text);
  if (!time || (time.zone !== undefined && time.offset !== undefined)) return undefined;
  return new FeelTime(time.nanoOfDay % NANOS_PER_DAY, time.offset, time.zone);
}

export function parseDateTime(text: string): FeelDateTime | undefined {
  const separator = text.indexOf('T');
  const date = parseDate(separator < 0 ? text : text.slice(0, separator));
  const time = separator < 0 ? new FeelTime(0) : parseClock(text.slice(separator + 1));
  if (!date || !time) return undefined;
  if (time.zone !== undefined && time.offset !== undefined) {
    // FEEL forbids an offset beside `@zone`; RFC 9557 asks for one beside `[zone]`.
    if (!text.endsWith(']')) return undefined;
    return FeelDateTime.ofInstant(new FeelDateTime(date, time).epochNanos, undefined, time.zone);
  }
  if (time.nanoOfDay < NANOS_PER_DAY) return FeelDateTime.of(date, time);
  const nextDay = FeelDate.ofEpochDay(date.epochDay + 1);
  return nextDay && FeelDateTime.of(nextDay, new FeelTime(0, time.offset, time.zone));
}

/** Leaves 24:00:00 as the end of the day. */
function parseClock(text: string): FeelTime | undefined {
  const match = TIME.exec(text);
  if (!match) return undefined;
  const [, hour, minute, second = '0', fraction, offsetText, atZone, bracketZone] = match;
  const nanoOfDay = (Number(hour) * 3600 + Number(minute) * 60 + Number(second)) * 1e9 + nanosOf(fraction);
  if (Number(minute) > 59 || Number(second) > 59 || nanoOfDay > NANOS_PER_DAY) return undefined;
  const offset = offsetText === undefined ? undefined : parseOffset(offsetText);
  const zone = atZone ?? bracketZone;
  if ((offsetText !== undefined && offset === undefined) || (zone !== undefined && !isZone(zone))) return undefined;
  return new FeelTime(nanoOfDay, offset, zone);
}

export function parseOffset(text: string): number | undefined {
  if (text === 'Z' || text === 'z') return 0;
  const match = /^([+-])(\d\d):([0-5]\d)(?::([0-5]\d))?$/.exec(text);
  if (!match) return undefined;
  const seconds = Number(match[2]) * 3600 + Number(match[3]) * 60 + Number(match[4] ?? 0);
  if (seconds > MAX_OFFSET_SECONDS) return undefined;
  return match[1] === '-' ? 0 - seconds : seconds;
}

export function parseDuration(text: string): DaysDuration | MonthsDuration | undefined {
  const months = MONTHS.exec(text);
  if (months) return monthsDuration((months[1] ? -1 : 1) * (Number(months[2] ?? 0) * 12 + Number(months[3] ?? 0)));
  const match = DAYS.exec(text);
  if (!match) return undefined;
  const nanos = [7n * DAY, DAY, HOUR, MINUTE, SECOND].reduce(
    (sum, size, index) => sum + size * BigInt(match[index + 2] ?? 0),
    BigInt(nanosOf(match[7])),
  );
  return daysDuration(match[1] ? -nanos : nanos);
}

/** What follows the `@` of a literal. */
export function parseTemporal(text: string): Temporal | undefined {
  return parseDate(text) ?? parseDuration(text) ?? parseTime(text) ?? parseDateTime(text);
}

function nanosOf(fraction: string | undefined): number {
  return fraction ? Number(fraction.slice(0, 9).padEnd(9, '0')) : 0;
}
