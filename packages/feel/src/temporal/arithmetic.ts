import type { Run } from '../run.ts';
import type { ArithmeticOperator } from '../syntax/ast.ts';
import { Decimal, divide, type FeelNumber, toDecimal } from '../values/number.ts';
import { isNumber, type Value } from '../values/value.ts';
import { daysInMonth } from './calendar.ts';
import { nanosBetween } from './compare.ts';
import { ZONE_STEPS } from './parse.ts';
import {
  DAY,
  daysDuration,
  DaysDuration,
  FeelDate,
  FeelDateTime,
  FeelTime,
  floorDivide,
  isTemporal,
  monthsDuration,
  MonthsDuration,
  type Temporal,
} from './temporal.ts';

type Duration = DaysDuration | MonthsDuration;

/** Undefined if the operator does not apply to these kinds of value. */
export function calculateTemporal(
  operator: ArithmeticOperator,
  left: Value,
  right: Value,
  run: Run,
): Value | undefined {
  run.spend(hasZone(left) || hasZone(right) ? ZONE_STEPS : 15);
  if (operator === '*' && isNumber(left) && isDuration(right)) return scale(right, left, 1, run);
  if (operator === '*' && isDuration(left) && isNumber(right)) return scale(left, right, 1, run);
  if (operator === '/' && isDuration(left)) return divideDuration(left, right, run);
  if (!isTemporal(left) || !isTemporal(right)) return undefined;
  if (operator === '+' && isDuration(right)) return shift(left, right, run);
  if (operator === '+' && isDuration(left)) return shift(right, left, run);
  if (operator !== '-') return undefined;
  if (right instanceof DaysDuration) return shift(left, new DaysDuration(-right.nanos), run);
  if (right instanceof MonthsDuration) return shift(left, new MonthsDuration(-right.months), run);
  const nanos = nanosBetween(atMidnight(left), atMidnight(right));
  return nanos === undefined ? undefined : new DaysDuration(nanos);
}

function isDuration(value: Value): value is Duration {
  return value instanceof DaysDuration || value instanceof MonthsDuration;
}

function hasZone(value: Value): boolean {
  return value instanceof FeelDateTime && value.time.zone !== undefined;
}

function atMidnight(value: Temporal): Temporal {
  return value instanceof FeelDate ? new FeelDateTime(value, new FeelTime(0, 0)) : value;
}

function inRange(result: Temporal | undefined, run: Run): Temporal | null {
  return result ?? run.warn('The date or duration is out of range.');
}

function shift(value: Temporal, by: Duration, run: Run): Temporal | null | undefined {
  if (by instanceof MonthsDuration) {
    if (value instanceof MonthsDuration) return inRange(monthsDuration(value.months + by.months), run);
    if (value instanceof FeelDate) return inRange(addMonths(value, by.months), run);
    if (!(value instanceof FeelDateTime)) return undefined;
    const date = addMonths(value.date, by.months);
    return inRange(date && FeelDateTime.of(date, value.time), run);
  }
  if (value instanceof MonthsDuration) return undefined;
  if (value instanceof DaysDuration) return inRange(daysDuration(value.nanos + by.nanos), run);
  if (value instanceof FeelDate) {
    return inRange(FeelDate.ofEpochDay(value.epochDay + Number(floorDivide(by.nanos, DAY))), run);
  }
  if (value instanceof FeelDateTime) {
    return inRange(FeelDateTime.ofInstant(value.epochNanos + by.nanos, value.time.offset, value.time.zone), run);
  }
  const nanos = BigInt(value.nanoOfDay) + by.nanos;
  return new FeelTime(Number(nanos - floorDivide(nanos, DAY) * DAY), value.offset, value.zone);
}

/** A day that the new month lacks becomes its last. */
function addMonths(date: FeelDate, months: number): FeelDate | undefined {
  const total = date.year * 12 + date.month - 1 + months;
  const year = Math.floor(total / 12);
  const month = total - year * 12 + 1;
  return FeelDate.of(year, month, Math.min(date.day, daysInMonth(year, month)));
}

function amountOf(duration: Duration): Decimal {
  return new Decimal(duration instanceof DaysDuration ? duration.nanos.toString() : duration.months);
}

function scale(duration: Duration, factor: FeelNumber, divisor: FeelNumber, run: Run): Temporal | null {
  run.spend(50);
  const amount = amountOf(duration).times(factor).dividedBy(divisor).truncated();
  if (!amount.isFinite() || amount.e > 30) return inRange(undefined, run);
  if (duration instanceof MonthsDuration) return inRange(monthsDuration(amount.toNumber()), run);
  return inRange(daysDuration(BigInt(amount.toFixed())), run);
}

function divideDuration(duration: Duration, divisor: Value, run: Run): Value | undefined {
  if (isNumber(divisor)) {
    return toDecimal(divisor).isZero() ? run.warn('Cannot divide by zero.') : scale(duration, 1, divisor, run);
  }
  if (!isDuration(divisor) || divisor.kind !== duration.kind) return undefined;
  return divide(amountOf(duration), amountOf(divisor), run);
}
