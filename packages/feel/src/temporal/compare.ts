import { DaysDuration, FeelDate, FeelDateTime, FeelTime, MonthsDuration, type Temporal } from './temporal.ts';
import { offsetAtInstant } from './zones.ts';

/** Null for different kinds, and for a local time against one with an offset or zone. */
export function compareTemporals(left: Temporal, right: Temporal): number | null {
  if (left instanceof FeelDate && right instanceof FeelDate) return left.epochDay - right.epochDay;
  if (left instanceof MonthsDuration && right instanceof MonthsDuration) return left.months - right.months;
  if (left instanceof DaysDuration && right instanceof DaysDuration) return Number(left.nanos - right.nanos);
  const nanos = nanosBetween(toMilliseconds(left), toMilliseconds(right));
  return nanos === undefined ? null : Number(nanos);
}

/** The standard compares times to the millisecond. */
function toMilliseconds(value: Temporal): Temporal {
  if (value instanceof FeelDateTime) return new FeelDateTime(value.date, truncate(value.time));
  return value instanceof FeelTime ? truncate(value) : value;
}

function truncate({ nanoOfDay, offset, zone }: FeelTime): FeelTime {
  return new FeelTime(nanoOfDay - (nanoOfDay % 1e6), offset, zone);
}

/** `left - right`, for two times or two dates and times. */
export function nanosBetween(left: Temporal, right: Temporal): bigint | undefined {
  if (left instanceof FeelDateTime && right instanceof FeelDateTime) {
    return left.time.isLocal === right.time.isLocal ? left.epochNanos - right.epochNanos : undefined;
  }
  if (!(left instanceof FeelTime && right instanceof FeelTime) || left.isLocal !== right.isLocal) return undefined;
  const shift = left.zone !== undefined && left.zone === right.zone ? 0 : offsetOf(left) - offsetOf(right);
  return BigInt(left.nanoOfDay - right.nanoOfDay - shift * 1e9);
}

const ZONE_REFERENCE_SECOND = Date.UTC(2020, 0, 1) / 1000;
const referenceOffsets = new Map<string, number>();

/** A time has no date to look its zone's offset up by, so one fixed day serves for all. */
function offsetOf({ offset, zone }: FeelTime): number {
  if (offset !== undefined || zone === undefined) return offset ?? 0;
  const key = zone.toLowerCase();
  const reference = referenceOffsets.get(key) ?? offsetAtInstant(zone, ZONE_REFERENCE_SECOND);
  referenceOffsets.set(key, reference);
  return reference;
}
