import { Cron } from 'croner';
import { shorten } from '../quote.ts';
import { DAY_MS, LAST_INSTANT } from './calendar.ts';
import { TimeError } from './time-error.ts';

export const CYCLE_EXAMPLE = 'R3/PT1H, R/2030-01-01T09:00:00Z/P1D or the cron expression 0 0 9 * * MON-FRI';

const MAX_CRON_LENGTH = 1000;
/** Any more days before the end of February would land in January. */
const MAX_DAYS_BEFORE_LAST = 27;

/**
 * The first match later than `after`, in UTC. With six fields both the day of the month and the day of the week must
 * match, as in Spring and so in Camunda 8. With five either may, as in crontab.
 */
export function nextCronTime(expression: string, after: number): number | undefined {
  // The library would take text with a colon for a date.
  if (expression.length > MAX_CRON_LENGTH || !/^(@[a-z]+|[\w*?/,#\s-]+)$/i.test(expression))
    throw notACycle(expression);
  const fields = expression.split(/\s+/).map((field) => (field === '?' ? '*' : field));
  if (!expression.startsWith('@') && fields.length !== 5 && fields.length !== 6) throw notACycle(expression);

  // The library has no `L-3`, so find the last day and step back from it.
  const daysBeforeLast = Number(/^L-(\d+)$/i.exec(fields.at(-3) ?? '')?.[1] ?? 0);
  if (daysBeforeLast > 0) {
    if (daysBeforeLast > MAX_DAYS_BEFORE_LAST || fields.at(-1) !== '*') {
      throw notACycle(expression, `L-n takes at most ${MAX_DAYS_BEFORE_LAST} days, and no day of the week`);
    }
    fields.splice(-3, 1, 'L');
  }
  // Sunday is 0 or 7, but the library takes only 0 at the start of a range.
  fields.push((fields.pop() ?? '').replace(/(^|,)7-(?=[0-6])/g, '$10-'));

  const shift = daysBeforeLast * DAY_MS;
  const next = compileCron(fields, expression).nextRun(new Date(after + shift));
  return next && next.getTime() <= LAST_INSTANT ? next.getTime() - shift : undefined;
}

function compileCron(fields: string[], expression: string): Cron {
  try {
    // Without a function to call, this starts no timer.
    return new Cron(fields.join(' '), { utcOffset: 0, domAndDow: fields.length === 6, sloppyRanges: true });
  } catch (error) {
    const reason = error instanceof Error ? error.message.replace(/^Cron\w*: /, '').replace(/\.$/, '') : undefined;
    throw notACycle(expression, reason);
  }
}

function notACycle(expression: string, reason?: string): TimeError {
  const cause = reason ? `is not a valid cron expression (${shorten(reason, 150)})` : 'is not a cycle';
  return new TimeError(expression, cause, CYCLE_EXAMPLE);
}
