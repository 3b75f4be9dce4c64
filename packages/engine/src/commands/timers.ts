import { nextOccurrence } from '@millrace/bpmn';
import { ringJobTimer } from '../jobs/timing-out.ts';
import { isParkedAtLimit } from '../run/agenda.ts';
import { cancel } from '../run/canceling.ts';
import { fire } from '../run/firing.ts';
import { about, type Run } from '../run/run.ts';
import type { TimerWait } from '../state/waits.ts';
import { Rejected, requireWait } from './rejection.ts';
import type { CommandOf } from './types.ts';

export function ring(run: Run, timer: TimerWait): void {
  const { dueAt, purpose } = timer;
  // While a limit holds the instance, a quick cycle would only fill the history further. It skips an hour instead.
  const from = isParkedAtLimit(run) ? run.now + 3_600_000 : run.now;
  const next = timer.cycle && nextOccurrence(timer.cycle, dueAt, from);
  run.emit({
    type: 'TimerFired',
    ...about(timer),
    ...(purpose && { purpose }),
    dueAt,
    lateMs: Math.max(0, run.now - dueAt),
    ...(run.now < dueAt && { early: true }),
    ...(next && { nextDueAt: next.dueAt, cycle: next.cycle }),
  });
  const owner = run.state.waits[timer.of ?? 0];
  if (!purpose) fire(run, timer, {});
  else if (owner?.kind === 'job') ringJobTimer(run, owner, purpose);
  else if (owner?.kind === 'task') {
    run.emit({ type: 'TaskFellDue', ...about(owner), date: purpose === 'due' ? 'due' : 'followUp' });
  } else if (owner?.kind === 'incident') {
    run.emit({
      type: 'OwnerNotified',
      ...about(owner),
      reason: 'reminder',
      owner: owner.owner,
      message: owner.message,
    });
  } else cancel(run, { status: 'timedOut' });
}

export function fireTimer(run: Run, { serial, dueAt }: CommandOf<'FireTimer'>): void {
  const timer = requireWait(run.state, 'timer', serial);
  if (timer.dueAt !== dueAt || run.now < dueAt) {
    throw new Rejected('conflict', 'TIMER_NOT_DUE', 'The timer is not due yet, or has already fired for that time.');
  }
  ring(run, timer);
}
