import type { JobType } from '@millrace/api';
import { expect, it } from 'vitest';
import { readLimits, troubleOf, typedLimits } from './figures.ts';

const idle: JobType = {
  type: 'mail',
  available: 0,
  leased: 0,
  delayed: 0,
  oldestAvailableAt: null,
  workers: 0,
  concurrency: null,
  rate: null,
  limitsChanged: null,
  paused: null,
  resumed: null,
};

it.each([
  [{}, undefined],
  [{ available: 3, workers: 1 }, undefined],
  [{ available: 3 }, 'noWorker'],
  [{ available: 3, leased: 2 }, 'busy'],
  [{ available: 3, leased: 2, concurrency: 2, workers: 1 }, 'atLimit'],
  [{ leased: 2, concurrency: 2 }, undefined],
  [{ paused: { by: 'operator', reason: 'why', at: '2030-01-01T00:00:00Z' } }, 'paused'],
])('finds in %j the trouble %s', (figures, trouble) => {
  expect(troubleOf({ ...idle, ...figures })).toBe(trouble);
});

it('reads back the limits that it shows', () => {
  const limits = { concurrency: 20, rate: { count: 5, per: '15m' } };
  expect(readLimits(typedLimits(limits))).toEqual({ limits, invalid: [] });
  expect(readLimits(typedLimits(idle))).toEqual({ limits: {}, invalid: [] });
});

it.each(['0', '-1', '1.5', '1,000', '1e3', 'ten', '1000000001'])('does not take %j for no limit', (text) => {
  expect(readLimits({ concurrency: text, count: text, per: '1s' }).invalid).toEqual(['concurrency', 'count']);
});

it('needs a length of time only with a count', () => {
  expect(readLimits({ concurrency: '', count: '5', per: ' ' }).invalid).toEqual(['per']);
  expect(readLimits({ concurrency: '', count: '', per: '' }).invalid).toEqual([]);
});
