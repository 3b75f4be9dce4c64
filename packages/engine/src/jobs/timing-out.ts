import { ringApprovalTimer } from '../approvals/using.ts';
import { about, type Run } from '../run/run.ts';
import { timersOf } from '../run/timers.ts';
import { must } from '../state/records.ts';
import type { JobWait, TimerPurpose } from '../state/waits.ts';
import { definitionOf } from './definition.ts';
import { keyExpired, parkJob, TIMEOUT } from './giving-up.ts';
import { abandon, failAttempt, offer } from './retrying.ts';

const inWords = (ms = 0): string => (ms % 1000 === 0 ? `${ms / 1000}s` : `${ms}ms`);

function timeOut(run: Run, job: JobWait, timeout: 'scheduleToStart' | 'startToClose' | 'scheduleToClose'): void {
  const limit = `${inWords(definitionOf(run, job).timeouts[`${timeout}Ms`])} (${timeout})`;
  const message = {
    scheduleToStart: `No worker took the job "${job.jobType}" within ${limit}.`,
    startToClose: `The attempt took longer than ${limit}.`,
    scheduleToClose: `The job was not done within ${limit}.`,
  }[timeout];
  const failure = { message, errorType: TIMEOUT, timeout };
  if (job.status === 'running') return failAttempt(run, job, must(job.handOut, 'running attempt'), failure);
  run.emit({ type: 'JobGivenUp', ...about(job), cause: timeout });
  abandon(run, job, failure);
}

/** Cutting it short would let a refund or a status job overtake it. */
const keepsItsOwnTime = (run: Run, job: JobWait): boolean =>
  job.effect !== undefined && timersOf(run, job).some(({ purpose }) => purpose === 'startToClose');

/** Acts on one of a job's own timers, whose event has just been recorded. */
export function ringJobTimer(run: Run, job: JobWait, purpose: TimerPurpose | undefined): void {
  if (purpose === 'scheduleToClose' && keepsItsOwnTime(run, job)) return;
  if (purpose === 'backOff') offer(run, job);
  else if (purpose === 'approval') ringApprovalTimer(run, job);
  else if (purpose === 'keyRetention') parkJob(run, job, keyExpired(run, job));
  else if (purpose === 'scheduleToStart' || purpose === 'startToClose' || purpose === 'scheduleToClose') {
    timeOut(run, job, purpose);
  }
}
