import { returnGrants } from '../approvals/using.ts';
import { closeDoubt, setEffect } from '../effects/ledger.ts';
import { watchesOutcome } from '../effects/interruption.ts';
import type { Attempt, Failure } from '../events.ts';
import { cancelDependents, cancelWaits } from '../run/closing.ts';
import { abridge } from '../run/incidents.ts';
import { about, type Run } from '../run/run.ts';
import { armFor } from '../run/timers.ts';
import { findWait } from '../state/instance.ts';
import { must } from '../state/records.ts';
import type { JobWait, TimerPurpose } from '../state/waits.ts';
import { createStatusJob } from './create.ts';
import { armDeadline, armOffer, isOverdue, keyExpiry } from './deadlines.ts';
import { backOffMs, definitionOf } from './definition.ts';
import { effectUnknown, giveUp, keyExpired, parkJob, TIMEOUT } from './giving-up.ts';

const MAX_MESSAGE_LENGTH = 4000;
const MAX_STACK_LENGTH = 16_000;

/** What follows a failed attempt. A number is the wait before the next one. */
type Sequel = number | 'ask' | 'giveUp' | 'keyExpired' | 'stopWatching';

/** An answer makes moot whatever followed the loss of its lease: a back-off, a status job, an incident or a later error. */
export function dropRetries(run: Run, job: JobWait, except?: TimerPurpose[]): void {
  cancelDependents(run, job, except);
  cancelWaits(run, run.activation(job.activation), (wait) =>
    wait.kind === 'incident' ? wait.retry.stage === 'job' : wait.kind === 'question' && wait.from.stage === 'job',
  );
}

const isNonRetryable = (run: Run, job: JobWait, { retryable, errorType = '' }: Failure): boolean =>
  retryable === false || definitionOf(run, job).retry.nonRetryable.includes(errorType);

function mayHaveActed(run: Run, job: JobWait, failure: Failure): boolean {
  if (failure.effect !== undefined) return failure.effect === 'unknown';
  return failure.timeout !== undefined || !isNonRetryable(run, job, failure);
}

/** A failure speaks only for its own attempt, so it never settles the doubt about an earlier one. */
function leavesDoubt(run: Run, job: JobWait, { attempt }: Attempt, failure: Failure): boolean {
  if (job.effect === undefined) return false;
  return (job.doubt !== undefined && job.doubt.attempt < attempt) || mayHaveActed(run, job, failure);
}

/** `doubtSince` is when the first attempt began whose outcome is unknown. */
function sequelTo(run: Run, job: JobWait, failure: Failure, failures: number, doubtSince: number | undefined): Sequel {
  const isInDoubt = doubtSince !== undefined;
  if (job.interrupted) return isInDoubt && watchesOutcome(run, job) ? 'ask' : 'stopWatching';
  if (job.final || failure.timeout === 'scheduleToClose') return 'giveUp';
  if (isInDoubt && job.statusJobType !== undefined) return 'ask';
  const isOutOfSerials = run.state.serials >= run.context.limits.serials && !run.state.ending;
  if (isNonRetryable(run, job, failure) || failures >= job.maxAttempts || isOutOfSerials) return 'giveUp';
  // A lost lease has already waited its time.
  const waitMs = failure.timeout === 'lease' ? 0 : backOffMs(definitionOf(run, job).retry, job, Math.max(1, failures));
  return isInDoubt && run.now + waitMs >= keyExpiry(run, job, doubtSince) ? 'keyExpired' : waitMs;
}

/** A status job that gets no answer either leaves the doubt to a person. */
export function abandon(run: Run, job: JobWait, failure: Failure): void {
  if (job.asksAbout === undefined) return giveUp(run, job, failure);
  const doubtful = must(findWait(run.state, 'job', job.asksAbout), 'doubtful job');
  if (doubtful.interrupted) return closeDoubt(run, doubtful);
  const why = `The status job "${job.jobType}" did not find out: ${failure.message.replace(/\.?$/, '.')}`;
  parkJob(run, doubtful, effectUnknown(run, doubtful, why));
}

function follow(run: Run, job: JobWait, sequel: Sequel, failure: Failure): void {
  if (sequel === 'stopWatching') closeDoubt(run, job);
  else if (sequel === 'ask') createStatusJob(run, job);
  else if (sequel === 'giveUp') abandon(run, job, failure);
  else if (sequel === 'keyExpired') parkJob(run, job, keyExpired(run, job));
  else if (sequel > 0) armFor(run, job, 'backOff', run.now + sequel);
  else armOffer(run, job);
}

export function failAttempt(run: Run, job: JobWait, attempt: Attempt, reported: Failure): void {
  const endsTheJob = isOverdue(run, job) && !isNonRetryable(run, job, reported);
  const failure: Failure = {
    ...reported,
    ...(endsTheJob && { errorType: TIMEOUT, timeout: 'scheduleToClose' }),
    message: abridge(reported.message, MAX_MESSAGE_LENGTH),
    ...(reported.stack !== undefined && { stack: abridge(reported.stack, MAX_STACK_LENGTH) }),
  };
  const isInDoubt = leavesDoubt(run, job, attempt, failure);
  const failures = job.failures + (attempt.attempt < job.attempt ? 0 : 1);
  const sequel = sequelTo(run, job, failure, failures, isInDoubt ? (job.doubt?.since ?? attempt.leasedAt) : undefined);
  dropRetries(run, job, job.interrupted ? [] : ['scheduleToClose']);
  run.emit({
    type: 'JobFailed',
    ...about(job),
    ...attempt,
    ...failure,
    next: typeof sequel === 'string' ? 'held' : sequel > 0 ? 'backingOff' : 'ready',
    ...((sequel === 'giveUp' || sequel === 'keyExpired') && { final: true }),
  });
  setEffect(run, job.effect, isInDoubt ? 'unknown' : 'absent');
  if (run.state.grants && !mayHaveActed(run, job, failure)) returnGrants(run, job, attempt.attempt);
  follow(run, job, sequel, failure);
}

export function offer(run: Run, job: JobWait): void {
  run.emit({ type: 'JobOffered', ...about(job) });
  armOffer(run, job);
}

/** The doubtful attempt turned out to have done nothing, so it counts as an ordinary failure after all. */
export function retryAbsent(run: Run, job: JobWait): void {
  if (!job.lastFailure) return offer(run, job);
  const sequel = sequelTo(run, job, job.lastFailure, job.failures, undefined);
  if (sequel === 0) return offer(run, job);
  if (typeof sequel === 'number') run.emit({ type: 'JobDeferred', ...about(job) });
  follow(run, job, sequel, job.lastFailure);
}

/** A person has granted a fresh budget, of attempts and of time. */
export function renew(run: Run, job: JobWait, pastKeyExpiry: boolean): void {
  cancelDependents(run, job);
  run.emit({ type: 'JobRenewed', ...about(job), ...(pastKeyExpiry && { pastKeyExpiry }) });
  armDeadline(run, job, 'scheduleToClose');
  if (job.doubt && job.statusJobType !== undefined) createStatusJob(run, job);
  else offer(run, job);
}
