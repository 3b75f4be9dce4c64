import { describe, expect, it } from 'vitest';
import { addDuration, parseInstant, scheduleTimer, TimeError } from '../index.ts';
import { seeded } from '../spec-support/random.ts';

const iso = (time: number): string => new Date(time).toISOString().replace('.000', '');
const SEEDS = [1, 2, 3];

describe('parseInstant', () => {
  it.each([
    ['2030-01-31T09:00:00Z', '2030-01-31T09:00:00Z'],
    [' 2030-01-31t09:00:00.123456789z\n', '2030-01-31T09:00:00.123Z'],
    ['2030-01-31 09:00:00.5+05:30', '2030-01-31T03:30:00.500Z'],
    ['2030-01-31T09:00-0400', '2030-01-31T13:00:00Z'],
    ['2030-01-31T09:00:00', '2030-01-31T09:00:00Z'],
    ['2030-01-31', '2030-01-31T00:00:00Z'],
    ['0050-01-01', '0050-01-01T00:00:00Z'],
    ['2030-01-31T24:00:00Z', '2030-02-01T00:00:00Z'],
    ['2016-12-31T23:59:60Z', '2017-01-01T00:00:00Z'],
    ['2030-07-01T09:00:00[Europe/Berlin]', '2030-07-01T07:00:00Z'],
    ['2030-01-01T09:00:00@America/Argentina/Salta', '2030-01-01T12:00:00Z'],
    ['2030-01-01T09:00:00Z[UTC]', '2030-01-01T09:00:00Z'],
    ['2030-10-27T02:30:00+01:00[Europe/Berlin]', '2030-10-27T01:30:00Z'],
    ['2030-10-27T02:30:00@Europe/Berlin', '2030-10-27T00:30:00Z'],
    ['2030-03-31T02:30:00@Europe/Berlin', '2030-03-31T01:30:00Z'],
  ])('reads %j', (text, expected) => {
    expect(iso(parseInstant(text))).toBe(expected);
  });

  it.each([
    ['', /not a date/],
    ['01/02/2030', /not a date/],
    ['1893456000000', /not a date/],
    ['2030-02-29', /does not exist/],
    ['2030-13-01', /does not exist/],
    ['2030-01-01T24:00:01Z', /does not exist/],
    ['2030-01-01T09:00:00+25:00', /offset/],
    ['2030-01-01T09:00:00[Mars/Olympus]', /unknown time zone/],
    ['9999-12-31T23:00:00-02:00', /9999/],
  ])('refuses %j', (text, cause) => {
    expect(() => parseInstant(text)).toThrow(cause);
  });

  it.each(SEEDS)('agrees with Date.parse at any offset (seed %i)', (seed) => {
    const { below, pick } = seeded(seed);
    for (let round = 0; round < 500; round++) {
      const wall = new Date(below(2_900_000) * 86_400_000 + below(86_400_000)).toISOString().slice(0, -1);
      const text = wall + pick(['Z', '+00:00', '-09:30', '+14:00', '+05:45']);

      expect(parseInstant(text), text).toBe(Date.parse(text));
    }
  });

  it.each(SEEDS)("gives a time at which the zone's clocks show what was written (seed %i)", (seed) => {
    const { below, pick } = seeded(seed);
    for (let round = 0; round < 200; round++) {
      const timeZone = pick(['Europe/Berlin', 'America/St_Johns', 'Australia/Lord_Howe', 'Asia/Kathmandu']);
      const shown = (time: number): string => new Date(time).toLocaleString('sv-SE', { timeZone });
      const wall = shown(below(2_000_000_000) * 1000);

      expect(shown(parseInstant(`${wall}@${timeZone}`)), timeZone).toBe(wall);
    }
  });
});

describe('addDuration', () => {
  it.each([
    ['500ms', '2030-01-31T00:00:00.500Z'],
    ['30s', '2030-01-31T00:00:30Z'],
    ['5m', '2030-01-31T00:05:00Z'],
    ['1.5h', '2030-01-31T01:30:00Z'],
    [' 30d ', '2030-03-02T00:00:00Z'],
    ['PT0S', '2030-01-31T00:00:00Z'],
    ['pt1.1s', '2030-01-31T00:00:01.100Z'],
    ['PT0.0001S', '2030-01-31T00:00:00.001Z'],
    ['P0,5D', '2030-01-31T12:00:00Z'],
    ['P2W', '2030-02-14T00:00:00Z'],
    ['P1M', '2030-02-28T00:00:00Z'],
    ['P2Y1M', '2032-02-29T00:00:00Z'],
    ['P1M1DT36H', '2030-03-02T12:00:00Z'],
  ])('adds %j to the 31st of January', (duration, expected) => {
    expect(iso(addDuration(Date.UTC(2030, 0, 31), duration))).toBe(expected);
  });

  it.each(['', 'P', 'PT', 'P1DT', 'P1H', 'PT7D', 'P1.5M', '5', '5M', '1,000s', '1e3s', 'soon'])(
    'refuses %j',
    (text) => {
      expect(() => addDuration(0, text)).toThrow(/is not a duration\. Write, for example, PT30S/);
    },
  );

  it.each(['-PT1H', 'PT-1H', '-5m'])('refuses %s as negative', (text) => {
    expect(() => addDuration(0, text)).toThrow(/negative/);
  });

  it.each(['P8030Y', 'P99999999999999999999M', 'PT99999999999999999999H', '9999999d'])(
    'refuses %s as too long',
    (text) => {
      expect(() => addDuration(0, text)).toThrow(/past the year 9999/);
    },
  );

  it.each(SEEDS)('adds up the parts of a duration (seed %i)', (seed) => {
    const { below } = seeded(seed);
    for (let round = 0; round < 500; round++) {
      const [months, days, minutes, milliseconds] = [below(500), below(500), below(5000), below(100_000)];
      const day = 1 + below(28);
      const text = `P${months}M${days}DT${minutes}M${milliseconds / 1000}S`;

      expect(addDuration(Date.UTC(2030, 0, day), text), text).toBe(
        Date.UTC(2030, months, day + days, 0, minutes, 0, milliseconds),
      );
    }
  });
});

describe('a mistyped time', () => {
  const SAMPLES = [
    ['date', '2030-01-31T09:00:00+01:00[Europe/Berlin]'],
    ['duration', 'P1Y2M3DT4H5M6.7S'],
    ['cycle', 'R3/2030-01-01T09:00:00@Europe/Berlin/P1M'],
    ['cycle', '0 0/15 9-17 L-2 JAN,DEC ?'],
    ['cycle', '0 0 9 ? * MON#2'],
    ['cycle', '@daily'],
  ] as const;

  it.each(SEEDS)('gives a real time or a TimeError, and nothing else (seed %i)', (seed) => {
    const { below, pick } = seeded(seed);
    const isSound = (form: (typeof SAMPLES)[number][0], text: string): boolean => {
      try {
        return Number.isSafeInteger(scheduleTimer(form, text, 1_900_000_000_000)?.dueAt ?? 0);
      } catch (error) {
        return error instanceof TimeError;
      }
    };
    for (let round = 0; round < 1500; round++) {
      const [form, sample] = pick(SAMPLES);
      const at = below(sample.length);
      const typed = pick(['', '0', '99999999999', '-', '/', ' ', ':', '.', ',', 'L', 'W', '#', '*', 'P', 'T', '\0']);
      const text = sample.slice(0, at) + typed + sample.slice(at + below(3));

      expect(isSound(form, text), text).toBe(true);
    }
  });
});
