import type { Reading } from '../run/reading.ts';
import type { TimerPurpose, TimerWait } from '../state/waits.ts';

const SPANS = new Set<TimerPurpose | undefined>([
  'backOff',
  'scheduleToStart',
  'startToClose',
  'scheduleToClose',
  'runTimeout',
]);

/** One that measures a span gets back the time that it had left. One that stands for a date keeps it. */
export function measuresSpan(reading: Reading, { purpose, elementId }: TimerWait): boolean {
  if (purpose) return SPANS.has(purpose);
  const node = reading.node(elementId);
  const timers = ('triggers' in node ? node.triggers : []).filter((trigger) => trigger.kind === 'timer');
  // `=deadline - now()` is a date in the form of a duration.
  return timers.every(
    ({ form, value }) =>
      form === 'duration' && (typeof value === 'string' || !/\b(?:now|today)\s*\(/.test(value.source)),
  );
}
