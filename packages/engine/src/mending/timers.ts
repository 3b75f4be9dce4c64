import { Rejected, requireWait } from '../commands/rejection.ts';
import { ring } from '../commands/timers.ts';
import type { CommandOf } from '../commands/types.ts';
import { about, type Run } from '../run/run.ts';
import { LAST_TIME } from '../run/timers.ts';
import { findWait } from '../state/instance.ts';
import type { TimerPurpose, TimerWait } from '../state/waits.ts';

const JOB_TIMEOUT = 'is a time-out of a job, which its worker relies on. Let it run, or move the token';
const TASK_DATE = "is a date of a task. Change it in the task's schedule";

/** The engine's other timers guard something, or follow from something that would then disagree with them. */
const FIXED: Partial<Record<TimerPurpose, string>> = {
  scheduleToStart: JOB_TIMEOUT,
  startToClose: JOB_TIMEOUT,
  scheduleToClose: JOB_TIMEOUT,
  keyRetention: 'marks when the receiver may forget an operation key. Resolve the incident that it raises',
  approval: 'marks when an approval lapses. Let it be asked for again',
  reminder: 'reminds the owner of an incident. Resolve the incident',
  due: TASK_DATE,
  followUp: TASK_DATE,
};

/** Whether an operator may fire or reschedule it: a timer event, a job's back-off, or the workflow's own time-out. */
export const isMovable = ({ purpose }: TimerWait): boolean => purpose === undefined || !(purpose in FIXED);

function movable(run: Run, serial: number): TimerWait {
  const timer = requireWait(run.state, 'timer', serial);
  const why = timer.purpose && FIXED[timer.purpose];
  if (why) throw new Rejected('conflict', 'TIMER_FIXED', `This timer at "${timer.elementId}" ${why}.`);
  return timer;
}

export function fireTimersNow(run: Run, { serials }: CommandOf<'FireTimersNow'>): void {
  for (const timer of serials.map((serial) => movable(run, serial))) {
    // One that fired earlier may have interrupted this one's element.
    if (findWait(run.state, 'timer', timer.serial)) ring(run, timer);
  }
}

export function reschedule(run: Run, timer: TimerWait, dueAt: number): void {
  run.emit({ type: 'TimerRescheduled', ...about(timer), dueAt, wasDueAt: timer.dueAt });
}

export function rescheduleTimers(run: Run, command: CommandOf<'RescheduleTimers'>): void {
  const moves = command.timers.map(({ serial, dueAt }) => ({ timer: movable(run, serial), dueAt }));
  if (moves.some(({ dueAt }) => dueAt < run.now || dueAt > LAST_TIME)) {
    const message = 'The new time must lie between now and the year 9999. To go on at once, fire the timer.';
    throw new Rejected('invalid', 'INVALID_TIME', message);
  }
  for (const { timer, dueAt } of moves) reschedule(run, timer, dueAt);
}
