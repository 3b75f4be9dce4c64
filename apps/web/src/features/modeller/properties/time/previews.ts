import { nextOccurrence, parseTaskDate, scheduleTimer, TimeError } from '@millrace/bpmn';
import { language } from '../../../../shared/i18n/language.ts';
import { t } from '../messages.ts';
import type { Field } from '../settings/items.ts';
import { attempt } from './durations.ts';

const SHOWN = 3;

/** One more than is shown, to tell whether there are more. */
export function firingsOf(cycle: string, now: number): number[] {
  const times: number[] = [];
  let next = scheduleTimer('cycle', cycle, now);
  for (; next && times.length <= SHOWN; next = next.cycle && nextOccurrence(next.cycle, next.dueAt, next.dueAt)) {
    times.push(next.dueAt);
  }
  return times;
}

function timeText(time: number, withSeconds: boolean): string {
  return new Date(time).toLocaleString(language.locale, {
    weekday: 'short',
    day: 'numeric',
    month: 'short',
    year: 'numeric',
    hour: 'numeric',
    minute: '2-digit',
    second: withSeconds ? '2-digit' : undefined,
    timeZoneName: 'short',
  });
}

function linesFor({ key, control, value }: Field, now: number): string[] {
  if (control.kind === 'cycle') {
    const times = firingsOf(value, now);
    const isQuick = (times[1] ?? Infinity) - (times[0] ?? 0) < 60_000;
    if (times.length === 0) return [t('neverFires')];
    const heading = t('firings', { count: times.length, more: times.length > SHOWN });
    return [heading, ...times.slice(0, SHOWN).map((time) => timeText(time, isQuick))];
  }
  if (key !== 'timeDuration' && control.kind !== 'date' && control.kind !== 'deadline') return [];
  const due = parseTaskDate(value, now);
  const time = timeText(due, due > now && due - now < 120_000);
  if (/^\s*\d{4}-/.test(value)) return [t(due <= now ? 'pastDate' : 'onDate', { time })];
  return [t('fromNow', { time })];
}

/** When a time would fall due, by the engine's arithmetic. A time that it cannot read is for the checks to report. */
export function previewOf(field: Field, now: number): string[] {
  if (/^\s*(?:=|$)/.test(field.value)) return [];
  const lines = attempt(() => linesFor(field, now));
  return lines instanceof TimeError ? [] : lines;
}
