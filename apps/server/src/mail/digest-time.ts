import type { MailPreference } from '@millrace/api';

const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;
/** Every zone's hours begin at a quarter of an hour of UTC. */
const QUARTER_MS = HOUR_MS / 4;

function offsetMs(zone: Intl.DateTimeFormat, time: number): number {
  const [, sign = '+', hours = '0', minutes = '0'] = /GMT([+-])(\d+):(\d+)/.exec(zone.format(time)) ?? [];
  return Number(`${sign}1`) * (Number(hours) * 60 + Number(minutes)) * 60_000;
}

/** The first time after `time` at which their clock reaches the hour, or jumps over it. */
export function nextDigestAt(time: number, { digestHour, timeZone }: Omit<MailPreference, 'mode'>): number {
  const zone = new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' });
  const dayOf = (at: number): number => Math.floor((at + offsetMs(zone, at) - digestHour * HOUR_MS) / DAY_MS);
  const today = dayOf(time);
  let before = Math.floor(time / QUARTER_MS);
  let after = before + (2 * DAY_MS) / QUARTER_MS;
  while (after - before > 1) {
    const middle = Math.floor((before + after) / 2);
    if (dayOf(middle * QUARTER_MS) > today) after = middle;
    else before = middle;
  }
  return after * QUARTER_MS;
}
