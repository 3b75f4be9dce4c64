import { about, type Run } from '../run/run.ts';
import { armFor, timersOf } from '../run/timers.ts';
import type { TaskWait } from '../state/waits.ts';
import type { TaskSchedule } from './assignment.ts';

/** Arms a timer for each date that is not what it was `before`, so that a date falls due only once. */
export function armDates(run: Run, task: TaskWait, before: TaskSchedule = {}): void {
  for (const [purpose, field] of [
    ['due', 'dueAt'],
    ['followUp', 'followUpAt'],
  ] as const) {
    const time = task[field];
    if (time === before[field]) continue;
    const armed = timersOf(run, task).find((timer) => timer.purpose === purpose);
    if (armed) run.emit({ type: 'TimerCanceled', ...about(armed) });
    if (time !== undefined) armFor(run, task, purpose, Math.max(time, run.now));
  }
}
