import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from './calendar.ts';

// A zone is an offset such as `+01:00`, or a name such as `Europe/Berlin`.
// A wall time is what the zone's clocks show, in milliseconds as if that were UTC.

const OFFSET = /^([+-])([01]\d|2[0-3])(?::?([0-5]\d)(?::([0-5]\d))?)?$/;

/** By lower-case name, so it holds no more entries than there are zones. */
const formats = new Map<string, Intl.DateTimeFormat>();

export function parseOffset(text: string): number | undefined {
  const [, sign, hours, minutes = '0', seconds = '0'] = OFFSET.exec(text) ?? [];
  if (!sign) return undefined;
  const size = Number(hours) * HOUR_MS + Number(minutes) * MINUTE_MS + Number(seconds) * SECOND_MS;
  return sign === '-' ? -size : size;
}

export function isZone(zone: string): boolean {
  try {
    offsetAt(zone, 0);
    return true;
  } catch {
    return false;
  }
}

export function toWallTime(time: number, zone: string): number {
  return time + offsetAt(zone, time);
}

/** A time that the clocks show twice means the first. One that they skip moves on by the length of the gap. */
export function fromWallTime(wallTime: number, zone: string): number {
  const byEarlierOffset = wallTime - offsetAt(zone, wallTime - DAY_MS);
  if (toWallTime(byEarlierOffset, zone) === wallTime) return byEarlierOffset;
  const byLaterOffset = wallTime - offsetAt(zone, wallTime + DAY_MS);
  return toWallTime(byLaterOffset, zone) === wallTime ? byLaterOffset : byEarlierOffset;
}

function offsetAt(zone: string, time: number): number {
  const fixed = parseOffset(zone);
  if (fixed !== undefined) return fixed;
  const parts = formatOf(zone).formatToParts(time);
  const name = parts.find(({ type }) => type === 'timeZoneName')?.value ?? '';
  // The name is `GMT+01:00`, or a bare `GMT` for no offset.
  return parseOffset(name.replace('GMT', '').replace('−', '-')) ?? 0;
}

function formatOf(zone: string): Intl.DateTimeFormat {
  const key = zone.toLowerCase();
  const format = formats.get(key) ?? new Intl.DateTimeFormat('en-US', { timeZone: zone, timeZoneName: 'longOffset' });
  formats.set(key, format);
  return format;
}
