import { expect, it } from 'vitest';
import { LogTimes } from './log-times.ts';

function logOf(...positions: number[]): LogTimes {
  const times = new LogTimes();
  positions.forEach((position, second) => times.note(second * 1000, position));
  return times;
}

it.each([
  ['has everything', [10, 20, 30], 30, 0],
  ['has everything of a primary that has long been idle', [10, 10, 10, 10], 10, 0],
  ['lacks the first write after an idle time', [10, 10, 10, 20], 10, 1000],
  ['has stalled', [10, 20, 30, 40], 25, 2000],
  ['has stalled, while the primary has gone idle', [10, 20, 20, 20], 10, 3000],
  ['was behind before the first note', [10, 20, 30], 5, 2000],
  ['has everything of a log that a failover has shortened', [10, 50, 30], 30, 0],
])('gives the lag of a standby that %s', (_what, positions, standby, lagMs) => {
  expect(logOf(...positions).lagMs(standby)).toBe(lagMs);
});

it('keeps what the standby that is furthest behind needs', () => {
  const times = logOf(10, 20, 30, 40);

  times.forgetBefore(5);
  times.forgetBefore(25);

  expect([times.lagMs(25), times.lagMs(30)]).toEqual([2000, 1000]);
});

it('never understates a lag of hours, and still gives a short one exactly', () => {
  const times = logOf(...Array.from({ length: 5001 }, (_, second) => second));

  expect(times.lagMs(0)).toBe(5_000_000);
  expect(times.lagMs(2345)).toBeGreaterThanOrEqual(2_655_000);
  expect(times.lagMs(4997)).toBe(3000);
});
