import { describe, expect, it } from 'vitest';
import { type Cycle, nextOccurrence, type Schedule, scheduleTimer, TimeError } from '../index.ts';
import { seeded } from '../spec-support/random.ts';

/** A Thursday. */
const NOW = Date.UTC(2030, 0, 31);
const HOUR = 3_600_000;

/** The due times when each firing is on time. */
function dueTimes(value: string, most: number): number[] {
  const times: number[] = [];
  let schedule = scheduleTimer('cycle', value, NOW);
  while (schedule?.cycle && times.length < most) {
    times.push(schedule.dueAt);
    schedule = nextOccurrence(schedule.cycle, schedule.dueAt, schedule.dueAt);
  }
  return times;
}

function firedLate(value: string, at: number): Schedule | undefined {
  const { cycle, dueAt = 0 } = scheduleTimer('cycle', value, NOW) ?? {};
  if (!cycle) throw new Error(`${value} does not repeat.`);
  return nextOccurrence(cycle, dueAt, at);
}

describe('scheduleTimer', () => {
  it('counts a duration from now, and leaves a date in the past as it is', () => {
    expect(scheduleTimer('duration', 'PT2H', NOW)).toEqual({ dueAt: NOW + 2 * HOUR });
    expect(scheduleTimer('date', '1970-01-01T00:00:01Z', NOW)).toEqual({ dueAt: 1000 });
  });

  it.each([
    ['R2/PT1H', '01-31T01:00 01-31T02:00'],
    ['R/PT1H', '01-31T01:00 01-31T02:00 01-31T03:00'],
    ['R-1/12h', '01-31T12:00 02-01T00:00 02-01T12:00'],
    ['R/P1M', '02-28T00:00 03-31T00:00 04-30T00:00'],
    ['R1/2030-02-01T09:00:00Z/P1D', '02-01T09:00'],
    ['R2/2030-01-31T00:00:00Z/P1D', '01-31T00:00 02-01T00:00'],
    ['R3/2030-01-29T09:00:00Z/P1D', '01-31T09:00'],
    ['R/2030-03-01T00:30:00+01:00/P1M', '02-28T23:30 03-31T23:30 04-30T23:30'],
    ['R3/2030-03-30T09:00:00+01:00[Europe/Berlin]/P1D', '03-30T08:00 03-31T07:00 04-01T07:00'],
    ['R2/2030-03-30T09:00:00@Europe/Berlin/PT24H', '03-30T08:00 03-31T08:00'],
    ['0 0 9 * * MON-FRI', '01-31T09:00 02-01T09:00 02-04T09:00'],
    ['0 0/20 * * * ?', '01-31T00:20 01-31T00:40 01-31T01:00'],
    ['30 9 * * *', '01-31T09:30 02-01T09:30 02-02T09:30'],
    ['@monthly', '02-01T00:00 03-01T00:00 04-01T00:00'],
    ['0 0 0 L * *', '02-28T00:00 03-31T00:00 04-30T00:00'],
    ['0 0 0 L-3 * ?', '02-25T00:00 03-28T00:00 04-27T00:00'],
    ['0 0 0 LW * *', '02-28T00:00 03-29T00:00 04-30T00:00'],
    ['0 0 0 ? * FRIL', '02-22T00:00 03-29T00:00 04-26T00:00'],
    ['0 0 0 ? * 5#2', '02-08T00:00 03-08T00:00 04-12T00:00'],
    ['0 0 0 * * 7-1', '02-03T00:00 02-04T00:00 02-10T00:00'],
    ['0 0 0 1-7 * MON', '02-04T00:00 03-04T00:00 04-01T00:00'],
    ['0 0 2 * MON', '02-02T00:00 02-04T00:00 02-11T00:00'],
  ])('repeats %s', (value, expected) => {
    const firings = dueTimes(value, 3).map((time) => new Date(time).toISOString());

    expect(firings).toEqual(expected.split(' ').map((time) => `2030-${time}:00.000Z`));
  });

  it.each(['R0/PT1H', 'R0/2031-01-01/P1D', 'R2/2020-01-01/P1D', '0 0 0 30 2 *'])('never fires %s', (value) => {
    expect(scheduleTimer('cycle', value, NOW)).toBeUndefined();
  });

  it.each([
    '',
    'PT1H',
    'R',
    'R3',
    'R/',
    'Rx/PT1H',
    'R/PT0S',
    'R/-PT1H',
    'R/P9000Y',
    'R/P1D/2031-01-01',
    'R/2030-02-30/P1D',
    '2031-01-01T00:00:00',
    '* * * *',
    '* * * * * * 2031',
    '0 60 * * * *',
    '*/0 * * * * *',
    '0 0 0 L-28 * *',
    '@reboot',
  ])('refuses the cycle %j', (value) => {
    expect(() => scheduleTimer('cycle', value, NOW)).toThrow(TimeError);
  });

  it.each<[string, Cycle]>([
    ['R/PT1H', { from: NOW, every: 'PT1H' }],
    ['R3/PT1H', { from: NOW, every: 'PT1H', last: 3 }],
    ['R3/2030-01-31T01:00:00@Europe/Berlin/P1D', { from: NOW, every: 'P1D', last: 2, zone: 'Europe/Berlin' }],
    [' @daily ', { cron: '@daily' }],
  ])('stores %s in the form that histories hold', (value, cycle) => {
    expect(scheduleTimer('cycle', value, NOW)?.cycle).toStrictEqual(cycle);
  });
});

describe('nextOccurrence', () => {
  it('uses up the repetitions that were missed', () => {
    expect(firedLate('R5/PT1H', NOW + 3.5 * HOUR)?.dueAt).toBe(NOW + 4 * HOUR);
    expect(firedLate('R5/PT1H', NOW + 4 * HOUR)?.dueAt).toBe(NOW + 5 * HOUR);
    expect(firedLate('R5/PT1H', NOW + 5 * HOUR)).toBeUndefined();
    expect(firedLate('@hourly', NOW + 99.5 * HOUR)?.dueAt).toBe(NOW + 100 * HOUR);
  });

  it('skips thousands of years of milliseconds', () => {
    expect(firedLate('R/1ms', Date.UTC(9000, 0))?.dueAt).toBe(Date.UTC(9000, 0) + 1);
  });

  it('never gives the same repetition again, even if the clock is behind', () => {
    expect(firedLate('R/PT1H', NOW)?.dueAt).toBe(NOW + 2 * HOUR);
  });

  it.each(['R/P1Y', 'R/PT1H', '@daily'])('ends %s with the year 9999', (value) => {
    expect(firedLate(value, Date.UTC(9999, 11, 31, 23, 30))).toBeUndefined();
  });

  it.each([1, 2, 3])('lands after downtime where firing on time would have (seed %i)', (seed) => {
    const { below, pick } = seeded(seed);
    for (let round = 0; round < 30; round++) {
      const start = pick(['', '2030-01-31T02:30:00@Europe/Berlin/', '2030-03-31T00:30:00+09:00/']);
      const value = `R${1 + below(30)}/${start}P${below(3)}M${below(40)}DT${1 + below(50)}H`;
      const onTime = dueTimes(value, Infinity);
      const at = pick(onTime) + pick([0, 1, below(1000) * HOUR]);

      expect(onTime, value).toHaveLength(Number.parseInt(value.slice(1)));
      expect(firedLate(value, at)?.dueAt, value).toBe(onTime.find((time) => time > at));
    }
  });
});
