import { describe } from 'vitest';
import { itGives, itWarns } from '../spec-support/evaluate.ts';

describe('reading and storing', () => {
  itGives([
    [
      '[date("2032-02-29"), date(2030, 1, 2), date(now()), @"-0044-03-15"]',
      ['2032-02-29', '2030-01-02', '2030-01-01', '-0044-03-15'],
    ],
    [
      '[time("08:05"), time(8, 5, 1.5, @"-PT1H"), time(now()), @"24:00:00"]',
      ['08:05:00', '08:05:01.5-01:00', '09:30:00Z', '00:00:00'],
    ],
    ['date and time("2030-06-01")', '2030-06-01T00:00:00'],
    ['date and time("2030-06-01T10:00:00.120+00:00")', '2030-06-01T10:00:00.12Z'],
    ['date and time(@"2030-06-01", @"10:00:00+02:00")', '2030-06-01T10:00:00+02:00'],
    ['@"2030-06-01T10:00:00@Europe/Paris"', '2030-06-01T10:00:00+02:00[Europe/Paris]'],
    ['string(@"2030-06-01T10:00:00+02:00[Europe/Paris]")', '2030-06-01T10:00:00@Europe/Paris'],
    ['date and time(now(), "Asia/Tokyo")', '2030-01-01T18:30:00+09:00[Asia/Tokyo]'],
    ['date and time(@"2030-06-01T10:00:00", "+02:00")', '2030-06-01T10:00:00+02:00'],
    ['[@"PT90M", @"P14M", @"P2W", @"-PT0.5S", @"P0D", @"P0Y"]', ['PT1H30M', 'P1Y2M', 'P14D', '-PT0.5S', 'PT0S', 'P0M']],
    ['[now(), today()]', ['2030-01-01T09:30:00Z', '2030-01-01']],
  ]);
  itWarns([
    ['date("2030-02-29")', 'is not a date'],
    ['date(2030, 13, 1)', 'no day 1 of month 13'],
    ['time("25:00:00")', 'is not a time'],
    ['date and time("2030-01-01T00:00:00@Mars/Olympus")', 'is not a date and time'],
    ['date and time(now(), "Mars")', 'not a time zone'],
    ['duration("P1Y1D")', 'is not a duration'],
    ['@"soon"', 'not a date, time or duration'],
  ]);
});

describe('arithmetic', () => {
  itGives([
    [
      '[@"2030-01-31" + @"P1M", @"2032-02-29" - @"P1Y", @"P2D" + @"2030-12-31"]',
      ['2030-02-28', '2031-02-28', '2031-01-02'],
    ],
    ['@"2030-03-01" - @"2030-02-01"', 'P28D'],
    ['@"23:00:00" + @"PT2H"', '01:00:00'],
    ['@"10:00:00Z" - @"10:00:00+02:00"', 'PT2H'],
    ['now() - today()', 'PT9H30M'],
    [
      '[@"P1D" * 1.5, 2 * @"P7M", @"P1D" / 4, @"P1D" / @"PT6H", -@"P1D", abs(@"-P1M")]',
      ['P1DT12H', 'P1Y2M', 'PT6H', 4, '-P1D', 'P1M'],
    ],
    ['years and months duration(@"2000-05-06", @"2030-05-05")', 'P29Y11M'],
  ]);
  itWarns([
    ['@"P1M" + @"P1D"', 'Cannot apply +'],
    ['@"P1D" / 0', 'divide by zero'],
    ['@"P1D" * 1e100', 'out of range'],
    ['today() + @"P9999999999Y"', 'out of range'],
  ]);
});

describe('a change of the clocks', () => {
  itGives([
    ['@"2030-03-30T12:00:00@Europe/Berlin" + @"P1D"', '2030-03-31T13:00:00+02:00[Europe/Berlin]'],
    ['@"2030-03-15T12:00:00@Europe/Berlin" + @"P1M"', '2030-04-15T12:00:00+02:00[Europe/Berlin]'],
    ['@"2030-03-31T02:30:00@Europe/Berlin"', '2030-03-31T03:30:00+02:00[Europe/Berlin]'],
    ['@"2030-10-27T02:30:00@Europe/Berlin"', '2030-10-27T02:30:00+02:00[Europe/Berlin]'],
    ['@"2030-10-27T02:30:00+01:00[Europe/Berlin]"', '2030-10-27T02:30:00+01:00[Europe/Berlin]'],
  ]);
});

describe('comparison', () => {
  itGives([
    ['@"2030-01-01T10:30:00+01:00" = now()', true],
    ['is(@"2030-01-01T10:30:00+01:00", now())', false],
    ['[@"PT24H" = @"P1D", @"P1Y" > @"P11M", @"10:00:00" < @"09:00:00"]', [true, true, false]],
  ]);
  itWarns([
    ['@"2030-01-01T00:00:00" < now()', 'that has an offset or zone with one that has none'],
    ['today() < now()', 'Cannot compare a date with a date and time'],
    ['@"P1M" > @"P1D"', 'Cannot compare'],
  ]);
});

describe('an ISO string beside a date, time or duration', () => {
  const stored = { due: '2030-01-02T10:30:00+01:00[Europe/Paris]', day: '2030-01-01', grace: 'PT1H', word: 'soon' };

  itGives(
    [
      ['due > now()', true],
      ['due - now()', 'P1D'],
      ['now() + grace', '2030-01-01T10:30:00Z'],
      ['day + @"P1D"', '2030-01-02'],
      ['[day = today(), day in [today()], day in today(), day in [@"2029-01-01"..today())]', [true, true, true, false]],
      ['day + grace', '2030-01-01PT1H'],
      ['day instance of date', false],
    ],
    stored,
  );
  itWarns([['word > now()', 'Cannot compare a string with a date and time']], stored);
});

describe('parts', () => {
  itGives([
    ['{d: @"2030-06-02", r: [d.year, d.month, d.day, d.weekday]}.r', [2030, 6, 2, 7]],
    [
      '{t: @"2030-06-02T08:05:01@Europe/Paris", r: [t.hour, t.minute, t.second, t.time offset, t.timezone]}.r',
      [8, 5, 1, 'PT2H', 'Europe/Paris'],
    ],
    ['{d: @"P1DT26H3M4S", r: [d.days, d.hours, d.minutes, d.seconds]}.r', [2, 2, 3, 4]],
    ['[@"-P14M".years, @"-P14M".months]', [-1, -2]],
    ['[day of week(now()), month of year(today()), day of year(@"2032-12-31")]', ['Tuesday', 'January', 366]],
    ['[week of year(@"2029-12-31"), week of year(@"2033-01-01")]', [1, 53]],
    ['last day of month("2032-02-03")', '2032-02-29'],
    ['[cycle(3, @"PT1H"), cycle(@"P1M")]', ['R3/PT1H', 'R/P1M']],
  ]);
  itWarns([['today().hour', 'Cannot read "hour" of a date']]);
});
