import { nextOccurrence } from '@millrace/bpmn';
import { isParkedAtLimit } from '../run/agenda.ts';
import { fire } from '../run/firing.ts';
import { about, type Run } from '../run/run.ts';
import { Rejected, requireWait } from './rejection.ts';
import type { CommandOf } from './types.ts';

export function fireTimer(run: Run, { serial, dueAt }: CommandOf<'FireTimer'>): void {
  const timer = requireWait(run.state, 'timer', serial);
  if (timer.dueAt !== dueAt || run.now < dueAt) {
    throw new Rejected('conflict', 'TIMER_NOT_DUE', 'The timer is not due yet, or has already fired for that time.');
  }
  // While a limit holds the instance, a quick cycle would only fill the history further. It skips an hour instead.
  const from = isParkedAtLimit(run) ? run.now + 3_600_000 : run.now;
  const next = timer.cycle && nextOccurrence(timer.cycle, dueAt, from);
  run.emit({
    type: 'TimerFired',
    ...about(timer),
    dueAt,
    lateMs: run.now - dueAt,
    ...(next && { nextDueAt: next.dueAt, cycle: next.cycle }),
  });
  if (timer.job === undefined) fire(run, timer, {});
  else run.emit({ type: 'JobOffered', serial: timer.job, elementId: timer.elementId });
}

export function deliver(run: Run, { serial, messageId, variables }: CommandOf<'Deliver'>): void {
  const subscription = requireWait(run.state, 'subscription', serial);
  run.emit({
    type: subscription.channel === 'message' ? 'MessageReceived' : 'SignalReceived',
    ...about(subscription),
    name: subscription.name,
    ...(messageId !== undefined && { messageId }),
    variables,
  });
  fire(run, subscription, variables);
}
