import type { Run } from '../run.ts';
import { daysInMonth, epochDayOf, isoWeekOf, weekdayOf } from '../temporal/calendar.ts';
import {
  MAX_OFFSET_SECONDS,
  parseDate,
  parseDateTime,
  parseDuration,
  parseOffset,
  parseTime,
  spendOnParsing,
  ZONE_STEPS,
} from '../temporal/parse.ts';
import { DaysDuration, FeelDate, FeelDateTime, FeelTime, MonthsDuration, SECOND } from '../temporal/temporal.ts';
import { isZone } from '../temporal/zones.ts';
import { quote } from '../values/format.ts';
import { type FeelNumber, toDecimal } from '../values/number.ts';
import type { Value } from '../values/value.ts';
import { integer, number, optional, overload, type Overload, scalar, text } from './signature.ts';

const WEEKDAYS = 'Monday Tuesday Wednesday Thursday Friday Saturday Sunday'.split(' ');
const MONTHS = 'January February March April May June July August September October November December'.split(' ');

const date = scalar('date', (value) =>
  value instanceof FeelDateTime ? value.date : value instanceof FeelDate ? value : undefined,
);
const time = scalar('time', (value) => (value instanceof FeelTime ? value : undefined));
const dateTime = scalar('date and time', (value) => (value instanceof FeelDateTime ? value : undefined));
const dateOrDateTime = scalar('date and time', (value) =>
  value instanceof FeelDate
    ? new FeelDateTime(value, new FeelTime(0, 0))
    : value instanceof FeelDateTime
      ? value
      : undefined,
);
const offset = scalar('days and time duration', (value) => (value instanceof DaysDuration ? value : undefined));
const duration = scalar('duration', (value) =>
  value instanceof DaysDuration || value instanceof MonthsDuration ? value : undefined,
);

function fromText(name: string, example: string, parse: (text: string) => Value | undefined): Overload {
  return overload(name, [text('from')], (run, from) => {
    spendOnParsing(from, run);
    return parse(from) ?? run.warn(`${quote(from)} is not a ${name}. Write it like "${example}".`);
  });
}

/** Variables hold dates as ISO strings, so those are taken too. */
function ofDate(name: string, body: (value: FeelDate) => Value | undefined): Overload[] {
  return [
    overload(name, [date('date')], (run, value) => {
      run.spend(8);
      return body(value) ?? null;
    }),
    overload(name, [text('date')], (run, iso) => {
      spendOnParsing(iso, run);
      const value = parseDateTime(iso)?.date;
      return value ? (body(value) ?? null) : run.warn(`${quote(iso)} is not a date. Write it like "2030-12-31".`);
    }),
  ];
}

function timeOf(run: Run, hour: number, minute: number, second: FeelNumber, shift: DaysDuration | undefined): Value {
  run.spend(20);
  const nanos = toDecimal(second).times(1e9).floor().toNumber();
  const seconds = shift && Number(shift.nanos / SECOND);
  const isClock = hour >= 0 && hour < 24 && minute >= 0 && minute < 60 && nanos >= 0 && nanos < 60e9;
  if (!isClock || Math.abs(seconds ?? 0) > MAX_OFFSET_SECONDS) return run.warn('time() was given a part out of range.');
  return new FeelTime((hour * 3600 + minute * 60) * 1e9 + nanos, seconds);
}

/** Moves an instant to another zone's clock. A local date and time is taken to be on that clock already. */
function inZone(run: Run, value: FeelDateTime, name: string): Value {
  run.spend(ZONE_STEPS);
  const fixed = parseOffset(name);
  if (fixed === undefined && !isZone(name)) return run.warn(`${quote(name)} is not a time zone.`);
  const zone = fixed === undefined ? name : undefined;
  if (value.time.isLocal) return FeelDateTime.of(value.date, new FeelTime(value.time.nanoOfDay, fixed, zone));
  return FeelDateTime.ofInstant(value.epochNanos, fixed, zone) ?? null;
}

function wholeMonthsBetween(from: FeelDateTime, to: FeelDateTime): MonthsDuration {
  const months = (to.date.year - from.date.year) * 12 + to.date.month - from.date.month;
  const remainder = to.date.day - from.date.day;
  return new MonthsDuration(months * remainder < 0 ? months - Math.sign(months) : months);
}

function now(run: Run): FeelDateTime | undefined {
  run.spend(10);
  return FeelDateTime.ofInstant(BigInt(Math.floor(run.environment.now)) * 1_000_000n, 0);
}

export const TEMPORAL_FUNCTIONS: Overload[] = [
  fromText('date', '2030-12-31', parseDate),
  overload('date', [date('from')], (_run, value) => value),
  overload('date', [integer('year'), integer('month'), integer('day')], (run, year, month, day) => {
    run.spend(5);
    return FeelDate.of(year, month, day) ?? run.warn(`There is no day ${day} of month ${month} in the year ${year}.`);
  }),
  fromText('time', '23:59:00', parseTime),
  overload('time', [time('from')], (_run, value) => value),
  overload('time', [dateOrDateTime('from')], (_run, value) => value.time),
  overload('time', [integer('hour'), integer('minute'), number('second'), optional(offset('offset'))], timeOf),
  fromText('date and time', '2030-12-31T23:59:00Z', parseDateTime),
  overload('date and time', [dateOrDateTime('from')], (_run, value) => value),
  overload('date and time', [date('date'), time('time')], (run, day, clock) => {
    if (clock.zone !== undefined) run.spend(ZONE_STEPS);
    return FeelDateTime.of(day, clock);
  }),
  overload('date and time', [dateTime('date'), text('timezone')], inZone),
  overload('date and time', [date('date'), time('time'), text('timezone')], (run, day, clock, zone) =>
    inZone(run, FeelDateTime.of(day, clock), zone),
  ),
  fromText('duration', 'P1DT2H', parseDuration),
  overload('duration', [duration('from')], (_run, value) => value),
  overload('years and months duration', [dateOrDateTime('from'), dateOrDateTime('to')], (_run, from, to) =>
    wholeMonthsBetween(from, to),
  ),
  overload('now', [], (run) => now(run) ?? null),
  overload('today', [], (run) => now(run)?.date ?? null),
  ...ofDate('day of week', ({ epochDay }) => WEEKDAYS[weekdayOf(epochDay) - 1]),
  ...ofDate('day of year', ({ epochDay, year }) => epochDay - epochDayOf(year, 1, 1) + 1),
  ...ofDate('week of year', ({ epochDay }) => isoWeekOf(epochDay)),
  ...ofDate('month of year', ({ month }) => MONTHS[month - 1]),
  ...ofDate('last day of month', ({ year, month }) => FeelDate.of(year, month, daysInMonth(year, month))),
  overload('cycle', [duration('interval')], (run, interval) => cycle(run, undefined, interval)),
  overload('cycle', [optional(integer('repetitions')), duration('interval')], cycle),
];

/** An ISO 8601 repeating interval, for timers. */
function cycle(run: Run, repetitions: number | undefined, interval: DaysDuration | MonthsDuration): Value {
  run.spend(10);
  if (repetitions !== undefined && repetitions < 0) return run.warn('cycle() cannot repeat fewer than 0 times.');
  return `R${repetitions ?? ''}/${interval.toIso()}`;
}
