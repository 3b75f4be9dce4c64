import { waitsOf } from '../state/instance.ts';
import type { TimerFacts, TimerPurpose, TimerWait, WaitOwner } from '../state/waits.ts';
import { about, type Run } from './run.ts';

// The engine's own timers. Each belongs to a job, a task or an incident, and ends with it.

export const LAST_TIME = Date.UTC(9999, 11, 31);

export function armFor(
  run: Run,
  owner: WaitOwner,
  purpose: TimerPurpose,
  dueAt: number,
  cycle?: TimerFacts['cycle'],
): void {
  const timer = { purpose, of: owner.serial, dueAt: Math.min(dueAt, LAST_TIME), ...(cycle && { cycle }) };
  run.emit({ type: 'TimerArmed', ...run.newWait(run.activation(owner.activation)), ...timer });
}

export const timersOf = (run: Run, owner: WaitOwner): TimerWait[] =>
  waitsOf(run.state, run.activation(owner.activation)).filter(
    (wait): wait is TimerWait => wait.kind === 'timer' && wait.of === owner.serial,
  );

export function disarm(run: Run, owner: WaitOwner, except: TimerPurpose[] = []): void {
  for (const timer of timersOf(run, owner)) {
    if (!except.some((purpose) => purpose === timer.purpose)) run.emit({ type: 'TimerCanceled', ...about(timer) });
  }
}
