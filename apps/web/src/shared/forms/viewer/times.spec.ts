import { afterAll, beforeAll, expect, it, vi } from 'vitest';
import { fromInput, toInput, toInterval } from './times.ts';

beforeAll(() => void vi.stubEnv('TZ', 'Asia/Kolkata'));
afterAll(() => void vi.unstubAllEnvs());

it.each([
  ['date', undefined, '2030-01-31', '2030-01-31'],
  ['time', 'no_timezone', '02:00', '02:00'],
  ['time', 'utc_offset', '02:00', '02:00+05:30'],
  ['time', 'utc_normalized', '02:00', '20:30Z'],
  ['datetime', undefined, '2030-01-01T02:00', '2030-01-01T02:00'],
  ['datetime', 'utc_offset', '2030-01-01T02:00', '2030-01-01T02:00+05:30'],
  ['datetime', 'utc_normalized', '2030-01-01T02:00', '2029-12-31T20:30Z'],
])('stores a %s in the format %s, and reads it back', (subtype, timeSerializingFormat, typed, stored) => {
  expect(fromInput(typed, { subtype, timeSerializingFormat })).toBe(stored);
  expect(toInput(stored, { subtype, timeSerializingFormat })).toBe(typed);
});

it('rounds a time down to its interval', () => {
  expect([toInterval('2030-01-01T02:44', 15), toInterval('02:44'), toInterval('2030-01-31', 15)]).toEqual([
    '2030-01-01T02:30',
    '02:44',
    '2030-01-31',
  ]);
});
