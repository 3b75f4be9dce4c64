import type { CommandOf } from '../commands/types.ts';
import { inheritDoubt, setEffect } from '../effects/ledger.ts';
import { dropRetries, failAttempt } from '../jobs/retrying.ts';
import { reschedule } from '../mending/timers.ts';
import { isParkedAtLimit, resume } from '../run/agenda.ts';
import { cancelWait } from '../run/closing.ts';
import { advance } from '../run/lifecycle.ts';
import { latestKey } from '../run/operation-key.ts';
import type { Run } from '../run/run.ts';
import { LAST_TIME } from '../run/timers.ts';
import { setLocal } from '../run/variables.ts';
import { openWaits, ROOT } from '../state/instance.ts';
import { must } from '../state/records.ts';
import type { JobWait } from '../state/waits.ts';
import { measuresSpan } from './timers.ts';

/** The old run finished this job and undid it, so it begins afresh under its new key. */
function replaceJob(run: Run, job: JobWait): void {
  dropRetries(run, job);
  cancelWait(run, job);
  setEffect(run, job.effect, 'compensated');
  advance(run, run.activation(job.activation), job.position ?? { stage: 'work' });
}

function takeUpJob(run: Run, job: JobWait, { origin }: CommandOf<'Reset'>): void {
  const isOwnWork = job.asksAbout === undefined && !job.interrupted;
  if (isOwnWork && latestKey(origin.renewed, job.operationKey) !== job.operationKey) return replaceJob(run, job);
  if (job.status === 'running') {
    // Its worker holds a lease on the old run's job, and can never answer this one.
    const message = 'The instance was reset to a moment at which a worker had this job.';
    return failAttempt(run, job, must(job.handOut, 'running attempt'), { message, timeout: 'lease' });
  }
  if (isOwnWork) inheritDoubt(run, job);
}

/** The first command of its own for a run whose history so far is a copy. */
export function resumeAfterReset(run: Run, command: CommandOf<'Reset'>): void {
  const { state } = run;
  const passedMs = run.now - state.clock;
  run.emit({ type: 'InstanceReset', ...command.origin });
  setLocal(run, run.activation(ROOT), command.variables);
  for (const message of command.messages) run.emit({ type: 'MessageKept', ...message });
  for (const timer of openWaits(state, 'timer')) {
    if (passedMs > 0 && measuresSpan(run, timer)) reschedule(run, timer, Math.min(timer.dueAt + passedMs, LAST_TIME));
  }
  if (state.deferred.length > 0 && !isParkedAtLimit(run)) resume(run);
  for (const job of openWaits(state, 'job')) if (job.serial in state.waits) takeUpJob(run, job, command);
}
