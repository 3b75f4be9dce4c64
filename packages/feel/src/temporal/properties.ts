import type { Value } from '../values/value.ts';
import { weekdayOf } from './calendar.ts';
import { DAY, DaysDuration, type FeelDate, type FeelTime, HOUR, MINUTE, SECOND, type Temporal } from './temporal.ts';

export function temporalProperty(value: Temporal, name: string): Value | undefined {
  switch (value.kind) {
    case 'date':
      return dateProperty(value, name);
    case 'time':
      return timeProperty(value, name);
    case 'date and time':
      return dateProperty(value.date, name) ?? timeProperty(value.time, name);
    case 'days and time duration':
      return durationProperty(value.nanos, name);
    case 'years and months duration':
      if (name === 'years') return Math.trunc(value.months / 12) + 0;
      return name === 'months' ? (value.months % 12) + 0 : undefined;
  }
}

function dateProperty(date: FeelDate, name: string): Value | undefined {
  if (name === 'year' || name === 'month' || name === 'day') return date[name];
  return name === 'weekday' ? weekdayOf(date.epochDay) : undefined;
}

function timeProperty({ nanoOfDay, offset, zone }: FeelTime, name: string): Value | undefined {
  if (name === 'hour') return Math.floor(nanoOfDay / 3600e9);
  if (name === 'minute') return Math.floor(nanoOfDay / 60e9) % 60;
  if (name === 'second') return (nanoOfDay % 60e9) / 1e9;
  if (name === 'time offset') return offset === undefined ? null : new DaysDuration(BigInt(offset) * SECOND);
  return name === 'timezone' ? (zone ?? null) : undefined;
}

function durationProperty(nanos: bigint, name: string): Value | undefined {
  if (name === 'days') return Number(nanos / DAY);
  if (name === 'hours') return Number((nanos % DAY) / HOUR);
  if (name === 'minutes') return Number((nanos % HOUR) / MINUTE);
  return name === 'seconds' ? Number(nanos % MINUTE) / 1e9 : undefined;
}
