const formats = new Map<string, Intl.DateTimeFormat>();
const SECONDS_PER_DAY = 86_400;
const LAST_SECOND_OF_DATE = 8e12;

function formatFor(zone: string): Intl.DateTimeFormat {
  const key = zone.toLowerCase();
  const format = formats.get(key) ?? new Intl.DateTimeFormat('en-US', { timeZone: zone, timeZoneName: 'longOffset' });
  formats.set(key, format);
  return format;
}

export function isZone(zone: string): boolean {
  if (!/^[A-Za-z][\w/+-]{0,63}$/.test(zone)) return false;
  try {
    formatFor(zone);
    return true;
  } catch (error) {
    if (error instanceof RangeError) return false;
    throw error;
  }
}

/** Seconds east of UTC at an instant. */
export function offsetAtInstant(zone: string, epochSecond: number): number {
  const clamped = Math.max(-LAST_SECOND_OF_DATE, Math.min(LAST_SECOND_OF_DATE, epochSecond));
  const match = /GMT([+\u2212-])(\d\d):(\d\d)(?::(\d\d))?/.exec(formatFor(zone).format(clamped * 1000));
  if (!match) return 0;
  const seconds = Number(match[2]) * 3600 + Number(match[3]) * 60 + Number(match[4] ?? 0);
  return match[1] === '+' ? seconds : 0 - seconds;
}

/** Seconds east of UTC at a wall-clock time. A time that is skipped or repeated takes the offset before the change. */
export function offsetAtLocalTime(zone: string, localSecond: number): number {
  const before = offsetAtInstant(zone, localSecond - SECONDS_PER_DAY);
  if (offsetAtInstant(zone, localSecond - before) === before) return before;
  const after = offsetAtInstant(zone, localSecond + SECONDS_PER_DAY);
  return offsetAtInstant(zone, localSecond - after) === after ? after : before;
}
