import { describe, expect, it } from 'vitest';
import { digits, forSeeds, readOrRefuse, spoil, type Dice } from '../../../../e2e/support/properties.ts';
import { addDuration, formatDuration, nextOccurrence, parseInstant, scheduleTimer } from '../index.ts';
import { subtractDuration, TimeError, type Schedule } from '../index.ts';
import { DAY_MS, HOUR_MS, LAST_INSTANT, MINUTE_MS, SECOND_MS } from './calendar.ts';

const ZONES = ['Europe/Berlin', 'America/St_Johns', 'Australia/Lord_Howe', 'Asia/Kathmandu'];
const iso = (time: number) => new Date(time).toISOString();
const anyTime = (dice: Dice) => Date.UTC(2020, 0) + dice.below(8000) * DAY_MS + dice.below(DAY_MS);

/** A duration's text, and what it is made of. */
function anyDuration(dice: Dice) {
  const amounts = [3, 30, 9, 70, 50, 200, 200].map((most) => (dice.oneIn(2) ? dice.below(most) : undefined));
  amounts[dice.below(7)] ||= 1;
  const parts = amounts.map((amount, index) => (amount === undefined ? '' : amount + 'YMWDHMS'[index]));
  const [years = 0, months = 0, weeks = 0, days = 0, hours = 0, minutes = 0, seconds = 0] = amounts;
  const text = `P${parts.slice(0, 4).join('')}T${parts.slice(4).join('')}`.replace(/T$/, '');
  const ms = (weeks * 7 + days) * DAY_MS + hours * HOUR_MS + minutes * MINUTE_MS + seconds * SECOND_MS;
  return { text: dice.oneIn(5) ? text.toLowerCase() : text, months: years * 12 + months, ms };
}

/** Tries the days of the month downwards, until one exists. */
function monthsLater(time: number, months: number): number {
  const date = new Date(time);
  for (let day = date.getUTCDate(); ; day--) {
    const later = Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + months, day);
    if (new Date(later).getUTCDate() === day) return later + (time % DAY_MS);
  }
}

describe('a duration', () => {
  it('is its months by the calendar, and then the rest, forwards and backwards', () =>
    forSeeds(1000, (dice) => {
      const [time, { text, months, ms }] = [anyTime(dice), anyDuration(dice)];
      expect([addDuration(time, text), subtractDuration(time, text)], text).toEqual([
        monthsLater(time, months) + ms,
        monthsLater(time, -months) - ms,
      ]);
    }));

  it('with a fraction is rounded up to the next millisecond, in the short form as in the long', () =>
    forSeeds(1000, (dice) => {
      const [whole, fraction] = [digits(dice, 1, 4), digits(dice, 1, 20)];
      const [unit, unitMs] = dice.pick(Object.entries({ s: SECOND_MS, m: MINUTE_MS, h: HOUR_MS, d: DAY_MS }));
      const short = `${whole}.${fraction}${unit}`;
      const ms = addDuration(0, short);
      const [exact, scale] = [BigInt(whole + fraction) * BigInt(unitMs), 10n ** BigInt(fraction.length)];

      expect(BigInt(ms) * scale >= exact && BigInt(ms - 1) * scale < exact, short).toBe(true);
      expect(addDuration(0, `P${unit === 'd' ? '' : 'T'}${whole},${fraction}${unit}`), short).toBe(ms);
    }));

  it('is written in parts that add up to it', () =>
    forSeeds(500, (dice) => {
      const ms = dice.below(2 ** dice.below(32) + 1);
      expect(formatDuration(ms).split(' ').reduce(addDuration, 0)).toBe(ms);
    }));
});

it('an instant is the same in every offset', () =>
  forSeeds(500, (dice) => {
    const [time, minutes] = [anyTime(dice), dice.below(2 * 1439 + 1) - 1439];
    const offset = (minutes < 0 ? '-' : '+') + iso(Math.abs(minutes) * MINUTE_MS).slice(11, 16);
    const text = iso(time + minutes * MINUTE_MS).replace('Z', offset) + dice.pick(['', `[${dice.pick(ZONES)}]`]);
    expect(parseInstant(text), text).toBe(time);
  }));

/** The due times of a cycle, each of which fires on time. */
function firings(text: string, now: number, most: number): number[] {
  const times: number[] = [];
  let next: Schedule | undefined = scheduleTimer('cycle', text, now);
  while (next && times.push(next.dueAt) < most) {
    next = nextOccurrence(JSON.parse(JSON.stringify(next.cycle)), next.dueAt, next.dueAt);
  }
  return times;
}

describe('a repeating interval', () => {
  it('fires as often as it says, at whole multiples from its beginning', () =>
    forSeeds(500, (dice) => {
      const [now, { text, months, ms }, count] = [anyTime(dice), anyDuration(dice), dice.below(8)];
      const start = dice.oneIn(2) ? undefined : now + (dice.below(200) - 100) * DAY_MS;
      const cycle = `R${count}/${start === undefined ? '' : `${iso(start)}/`}${text}`;
      const multiples = Array.from({ length: count }, (_, index) => index + (start === undefined ? 1 : 0));
      const expected = multiples.map((times) => monthsLater(start ?? now, months * times) + ms * times);

      expect(firings(cycle, now, 20), cycle).toEqual(expected.filter((time) => time >= now));
    }));

  it('in any zone goes on after downtime with the first repetition that it has not missed', () =>
    forSeeds(100, (dice) => {
      const now = anyTime(dice);
      const cycle = `R/${iso(now + DAY_MS).slice(0, 16)}[${dice.pick(ZONES)}]/${anyDuration(dice).text}`;
      const times = firings(cycle, now, 6);
      const back = times[0] + Math.floor(((times[5] - times[0]) * dice.below(100)) / 100);

      expect(times, cycle).toEqual([...new Set(times)].sort((one, other) => one - other));
      expect(nextOccurrence(scheduleTimer('cycle', cycle, now).cycle, times[0], back)?.dueAt, cycle).toBe(
        times.find((time) => time > back),
      );
    }));
});

/** A field's text, and the values that it stands for. */
function anyField(dice: Dice, least: number, most: number) {
  const range = (from: number, to: number, step = 1) =>
    Array.from({ length: Math.floor((to - from) / step) + 1 }, (_, index) => from + index * step);
  if (dice.oneIn(2)) return { text: '*', values: range(least, most) };
  const parts = dice.several(1, 2, (): [string, number[]] => {
    const from = least + dice.below(most - least + 1);
    const [to, step] = [from + dice.below(most - from + 1), 2 + dice.below(5)];
    return dice.pick([
      [`${from}`, [from]],
      [`${from}-${to}`, range(from, to)],
      [`${from}-${to}/${step}`, range(from, to, step)],
      [`${from}/${step}`, range(from, most, step)],
      [`*/${step}`, range(least, most, step)],
    ]);
  });
  const values = parts.flatMap(([, some]) => some).sort((one, other) => one - other);
  return { text: parts.map(([text]) => text).join(), values };
}

/** A cron expression, and a search for its next time that tries every day. */
function anyCron(dice: Dice) {
  const hasSeconds = dice.oneIn(2);
  const second = hasSeconds ? anyField(dice, 0, 59) : { text: '', values: [0] };
  const [minute, hour, day] = [anyField(dice, 0, 59), anyField(dice, 0, 23), anyField(dice, 1, 31)];
  const [month, weekday] = [anyField(dice, 1, 12), anyField(dice, 0, 6)];
  const isOn = (date: Date) => {
    const [byDay, byWeekday] = [day.values.includes(date.getUTCDate()), weekday.values.includes(date.getUTCDay())];
    const isEither = !hasSeconds && day.text !== '*' && weekday.text !== '*';
    return month.values.includes(date.getUTCMonth() + 1) && (isEither ? byDay || byWeekday : byDay && byWeekday);
  };
  const next = (after: number) => {
    for (let midnight = after - (after % DAY_MS); midnight < after + 50 * 366 * DAY_MS; midnight += DAY_MS) {
      for (const h of isOn(new Date(midnight)) ? hour.values : [])
        for (const m of minute.values)
          for (const s of second.values) {
            const time = midnight + h * HOUR_MS + m * MINUTE_MS + s * SECOND_MS;
            if (time > after) return time;
          }
    }
    return undefined;
  };
  return { text: [second, minute, hour, day, month, weekday].map(({ text }) => text).join(' '), next };
}

it('a cron expression is next due at the first time that all its fields allow', () =>
  forSeeds(500, (dice) => {
    const [now, { text, next }] = [anyTime(dice), anyCron(dice)];
    expect(scheduleTimer('cycle', text, now)?.dueAt, `${text} after ${iso(now)}`).toBe(next(now));
  }));

it('a spoilt timer is refused with an example, or else gives times that can be stored and that move on', () =>
  forSeeds(1500, (dice) => {
    const now = anyTime(dice);
    const date = `${iso(now + DAY_MS)}${dice.pick(['', `[${dice.pick(ZONES)}]`])}`;
    const [form, sound] = dice.pick([
      ['date', date],
      ['duration', anyDuration(dice).text],
      ['cycle', `R${dice.pick(['', '3', '-1'])}/${dice.pick(['', `${date}/`])}${anyDuration(dice).text}`],
      ['cycle', anyCron(dice).text],
      ['cycle', dice.pick(['@daily', '0 0 9 L-3 * ?', '0 0 9 ? * FRI#2', '0 0 9 15W JAN-MAR *', '0 0 * * 5L'])],
    ] as const);
    const text = spoil(dice, sound, [
      'L',
      'W',
      '#',
      '?',
      'MON',
      'FEB',
      '31',
      '-',
      '/',
      '/0',
      ' ',
      'R',
      'P',
      'T',
      '9999',
    ]);
    const first = readOrRefuse(text, TimeError, () => scheduleTimer(form, text, now));

    if (first instanceof TimeError) return expect(first.message, text).toMatch(/^[^]{1,500}Write, for example/);
    const second = first?.cycle && nextOccurrence(first.cycle, first.dueAt, now);
    for (const { dueAt } of [first, second].filter(Boolean))
      expect(Number.isInteger(dueAt) && dueAt <= LAST_INSTANT && (form === 'date' || dueAt >= now), text).toBe(true);
    if (second) expect(second.dueAt, text).toBeGreaterThan(first.dueAt);
  }));
