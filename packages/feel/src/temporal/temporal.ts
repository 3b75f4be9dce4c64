import { Tagged } from '../values/tagged.ts';
import { civilDateOf, daysInMonth, epochDayOf, MAX_YEAR } from './calendar.ts';
import { offsetAtInstant, offsetAtLocalTime } from './zones.ts';

export type Temporal = FeelDate | FeelTime | FeelDateTime | DaysDuration | MonthsDuration;

export const SECOND = 1_000_000_000n;
export const MINUTE = 60n * SECOND;
export const HOUR = 60n * MINUTE;
export const DAY = 24n * HOUR;

export class FeelDate extends Tagged {
  readonly kind = 'date';
  readonly epochDay: number;

  private constructor(
    readonly year: number,
    readonly month: number,
    readonly day: number,
  ) {
    super();
    this.epochDay = epochDayOf(year, month, day);
  }

  static of(year: number, month: number, day: number): FeelDate | undefined {
    const exists = Math.abs(year) <= MAX_YEAR && month >= 1 && month <= 12 && day >= 1;
    return exists && (day <= 28 || day <= daysInMonth(year, month)) ? new FeelDate(year, month, day) : undefined;
  }

  static ofEpochDay(epochDay: number): FeelDate | undefined {
    return FeelDate.of(...civilDateOf(epochDay));
  }

  override toString(): string {
    return `${this.year < 0 ? '-' : ''}${pad(Math.abs(this.year), 4)}-${pad(this.month, 2)}-${pad(this.day, 2)}`;
  }

  toIso(): string {
    return this.toString();
  }
}

export class FeelTime extends Tagged {
  readonly kind = 'time';

  constructor(
    readonly nanoOfDay: number,
    /** Seconds east of UTC. With a zone, it is known only as part of a date and time. */
    readonly offset?: number,
    readonly zone?: string,
  ) {
    super();
  }

  get isLocal(): boolean {
    return this.offset === undefined && this.zone === undefined;
  }

  get clock(): string {
    const seconds = Math.floor(this.nanoOfDay / 1e9);
    const parts = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60];
    return parts.map((part) => pad(part, 2)).join(':') + fraction(this.nanoOfDay % 1e9);
  }

  override toString(): string {
    return this.clock + (this.zone === undefined ? formatOffset(this.offset) : `@${this.zone}`);
  }

  toIso(): string {
    return this.toString();
  }
}

export class FeelDateTime extends Tagged {
  readonly kind = 'date and time';

  constructor(
    readonly date: FeelDate,
    readonly time: FeelTime,
  ) {
    super();
  }

  /** Joins the two, and finds the offset that the time's zone has on that date. A skipped time moves on by the gap. */
  static of(date: FeelDate, time: FeelTime): FeelDateTime {
    if (time.zone === undefined) return new FeelDateTime(date, time);
    const offset = offsetAtLocalTime(time.zone, date.epochDay * 86_400 + Math.floor(time.nanoOfDay / 1e9));
    const joined = new FeelDateTime(date, new FeelTime(time.nanoOfDay, offset, time.zone));
    return FeelDateTime.ofInstant(joined.epochNanos, undefined, time.zone) ?? joined;
  }

  /** The instant on the clock of a zone or an offset. With neither, it is read as UTC and stays local. */
  static ofInstant(epochNanos: bigint, offset?: number, zone?: string): FeelDateTime | undefined {
    const actualOffset = zone === undefined ? offset : offsetAtInstant(zone, Number(floorDivide(epochNanos, SECOND)));
    const local = epochNanos + BigInt(actualOffset ?? 0) * SECOND;
    const epochDay = floorDivide(local, DAY);
    const date = FeelDate.ofEpochDay(Number(epochDay));
    return date && new FeelDateTime(date, new FeelTime(Number(local - epochDay * DAY), actualOffset, zone));
  }

  get epochNanos(): bigint {
    return BigInt(this.date.epochDay) * DAY + BigInt(this.time.nanoOfDay - (this.time.offset ?? 0) * 1e9);
  }

  override toString(): string {
    return `${this.date.toString()}T${this.time.toString()}`;
  }

  /** ISO 8601 has no zone names, so a zone follows the offset in brackets, as in RFC 9557. */
  toIso(): string {
    const { clock, offset, zone } = this.time;
    return `${this.date.toString()}T${clock}${formatOffset(offset)}${zone === undefined ? '' : `[${zone}]`}`;
  }
}

export class DaysDuration extends Tagged {
  readonly kind = 'days and time duration';

  constructor(readonly nanos: bigint) {
    super();
  }

  override toString(): string {
    const size = this.nanos < 0n ? -this.nanos : this.nanos;
    if (size === 0n) return 'PT0S';
    const seconds = size % MINUTE === 0n ? '' : `${(size % MINUTE) / SECOND}${fraction(Number(size % SECOND))}S`;
    const time = unit((size % DAY) / HOUR, 'H') + unit((size % HOUR) / MINUTE, 'M') + seconds;
    return `${this.nanos < 0n ? '-' : ''}P${unit(size / DAY, 'D')}${time && `T${time}`}`;
  }

  toIso(): string {
    return this.toString();
  }
}

export class MonthsDuration extends Tagged {
  readonly kind = 'years and months duration';

  constructor(readonly months: number) {
    super();
  }

  override toString(): string {
    const size = BigInt(Math.abs(this.months));
    return size === 0n ? 'P0M' : `${this.months < 0 ? '-' : ''}P${unit(size / 12n, 'Y')}${unit(size % 12n, 'M')}`;
  }

  toIso(): string {
    return this.toString();
  }
}

export function isTemporal(value: unknown): value is Temporal {
  return value instanceof Tagged && value.kind !== 'range' && value.kind !== 'function';
}

const MAX_DURATION_NANOS = 10n ** 27n;

export function daysDuration(nanos: bigint): DaysDuration | undefined {
  return nanos > -MAX_DURATION_NANOS && nanos < MAX_DURATION_NANOS ? new DaysDuration(nanos) : undefined;
}

export function monthsDuration(months: number): MonthsDuration | undefined {
  return Number.isSafeInteger(months) ? new MonthsDuration(months + 0) : undefined;
}

export function floorDivide(dividend: bigint, divisor: bigint): bigint {
  return dividend / divisor - (dividend % divisor < 0n ? 1n : 0n);
}

function pad(value: number, width: number): string {
  return String(value).padStart(width, '0');
}

function fraction(nanos: number): string {
  return nanos === 0 ? '' : `.${pad(nanos, 9).replace(/0+$/, '')}`;
}

function unit(amount: bigint, letter: string): string {
  return amount === 0n ? '' : `${amount}${letter}`;
}

function formatOffset(offset: number | undefined): string {
  if (offset === undefined) return '';
  if (offset === 0) return 'Z';
  const size = Math.abs(offset);
  const seconds = size % 60 === 0 ? '' : `:${pad(size % 60, 2)}`;
  return `${offset < 0 ? '-' : '+'}${pad(Math.floor(size / 3600), 2)}:${pad(Math.floor(size / 60) % 60, 2)}${seconds}`;
}
