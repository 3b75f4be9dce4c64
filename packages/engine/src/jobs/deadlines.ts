import { guardOffer } from '../approvals/using.ts';
import type { Run } from '../run/run.ts';
import { armFor, timersOf } from '../run/timers.ts';
import type { JobWait } from '../state/waits.ts';
import { definitionOf } from './definition.ts';

export function armDeadline(
  run: Run,
  job: JobWait,
  purpose: 'scheduleToStart' | 'startToClose' | 'scheduleToClose',
): void {
  const afterMs = job.tracked && definitionOf(run, job).timeouts[`${purpose}Ms`];
  if (afterMs) armFor(run, job, purpose, run.now + afterMs);
}

/** Its `scheduleToClose` has passed, and it has been left to finish the attempt that was running. */
export const isOverdue = (run: Run, job: JobWait): boolean =>
  job.effect !== undefined &&
  job.status === 'running' &&
  !job.interrupted &&
  definitionOf(run, job).timeouts.scheduleToCloseMs !== undefined &&
  !timersOf(run, job).some(({ purpose }) => purpose === 'scheduleToClose');

/** When the receiver may have forgotten the key of an attempt that began at `since`. */
export function keyExpiry(run: Run, job: JobWait, since = job.doubt?.since): number {
  const retentionMs = definitionOf(run, job).effect?.keyRetentionMs;
  return since === undefined || retentionMs === undefined ? Infinity : since + retentionMs;
}

/** Arms what limits the time that a job is on offer. */
export function armOffer(run: Run, job: JobWait): void {
  armDeadline(run, job, 'scheduleToStart');
  const expiry = job.doubt ? keyExpiry(run, job) : Infinity;
  if (expiry < Infinity) armFor(run, job, 'keyRetention', expiry);
  guardOffer(run, job);
}
