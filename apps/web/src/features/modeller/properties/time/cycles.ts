import { parseSpan, printSpan, type Span } from './durations.ts';
import { ownZone, parseMoment, printMoment, type Moment } from './moments.ts';

export const WEEKDAYS = ['MON', 'TUE', 'WED', 'THU', 'FRI', 'SAT', 'SUN'];
export const CYCLE_KINDS = ['interval', 'weekly', 'monthly', 'text'] as const;

/** Has the parts of every kind, so that a look at another kind loses none. */
export interface CycleParts {
  kind: (typeof CYCLE_KINDS)[number];
  every: Span;
  times: string;
  start: Moment;
  weekdays: string[];
  /** 1 to 31, or `L` for the last. */
  day: string;
  /** In UTC, as cron runs. */
  time: string;
  text: string;
}

const INTERVAL = /^R(\d*)\/(?:(\d{4}-.*)\/)?([^/]+)$/;
const CRON = /^(?:0 )?([0-5]?\d) ([01]?\d|2[0-3]) ([1-9]|[12]\d|3[01]|L|[*?]) \* (\S+)$/;

function parseWeekdays(text: string): string[] | undefined {
  if (/^[*?]$/.test(text)) return WEEKDAYS;
  const ranges = text.split(',').map((range) => range.split('-').map((day) => WEEKDAYS.indexOf(day.toUpperCase())));
  if (ranges.some(([from = -1, to = from, more]) => from < 0 || to < from || more !== undefined)) return undefined;
  return WEEKDAYS.filter((_, day) => ranges.some(([from = 0, to = from]) => day >= from && day <= to));
}

export function parseCycle(text: string): CycleParts {
  const parts: CycleParts = {
    kind: 'interval',
    every: { amount: '', unit: 'day' },
    times: '',
    start: { local: '', zone: ownZone() },
    weekdays: WEEKDAYS.slice(0, 5),
    day: '1',
    time: '09:00',
    text,
  };
  if (text.trim() === '') return parts;

  const [, times, from = '', length = ''] = INTERVAL.exec(text.trim()) ?? [];
  const [every, start] = [parseSpan(length), parseMoment(from)];
  if (times !== undefined && every && start) return { ...parts, every, times, start };

  const [, minute = '', hour = '', day, week = ''] = CRON.exec(text.trim()) ?? [];
  const time = `${hour.padStart(2, '0')}:${minute.padStart(2, '0')}`;
  const weekdays = parseWeekdays(week);
  if (day && weekdays && /[*?]/.test(day)) return { ...parts, kind: 'weekly', time, weekdays };
  if (day && /^[*?]$/.test(week)) return { ...parts, kind: 'monthly', time, day };
  return { ...parts, kind: 'text' };
}

/** Empty while a part is missing. */
export function printCycle({ kind, every, times, start, weekdays, day, time, text }: CycleParts): string {
  if (kind === 'text') return text;
  if (kind === 'interval') {
    return every.amount === '' ? '' : [`R${times}`, printMoment(start), printSpan(every)].filter(Boolean).join('/');
  }
  if (time === '' || (kind === 'weekly' && weekdays.length === 0)) return '';
  const [hour, minute] = time.split(':').map(Number);
  const days = weekdays.length === WEEKDAYS.length ? '*' : WEEKDAYS.filter((each) => weekdays.includes(each)).join(',');
  return kind === 'weekly' ? `0 ${minute} ${hour} * * ${days}` : `0 ${minute} ${hour} ${day} * *`;
}
