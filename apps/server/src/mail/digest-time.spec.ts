import { expect, it } from 'vitest';
import { nextDigestAt } from './digest-time.ts';

it.each([
  ['later the same day', '2030-01-01T07:59:59Z', 8, 'UTC', '2030-01-01T08:00:00Z'],
  ['the next day, on the hour', '2030-01-01T08:00:00Z', 8, 'UTC', '2030-01-02T08:00:00Z'],
  ['west of Greenwich', '2030-01-01T00:00:00Z', 0, 'America/St_Johns', '2030-01-01T03:30:00Z'],
  ['at a quarter past', '2030-01-01T03:00:00Z', 8, 'Asia/Kathmandu', '2030-01-02T02:15:00Z'],
  ['when summer time skips the hour', '2030-03-30T12:00:00Z', 2, 'Europe/Paris', '2030-03-31T01:00:00Z'],
  ['the first time that an hour comes twice', '2030-10-26T12:00:00Z', 2, 'Europe/Paris', '2030-10-27T00:00:00Z'],
  ['not again when it comes twice', '2030-10-27T00:30:00Z', 2, 'Europe/Paris', '2030-10-28T01:00:00Z'],
])('is %s', (_, time, digestHour, timeZone, expected) => {
  expect(nextDigestAt(Date.parse(time), { digestHour, timeZone })).toBe(Date.parse(expected));
});
