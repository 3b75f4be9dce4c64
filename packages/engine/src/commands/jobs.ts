import { noteHandOut, returnGrants } from '../approvals/using.ts';
import { closeDoubt, setEffect } from '../effects/ledger.ts';
import type { Attempt } from '../events.ts';
import { armDeadline, armOffer, isOverdue } from '../jobs/deadlines.ts';
import { finishJob } from '../jobs/finishing.ts';
import { TIMEOUT } from '../jobs/giving-up.ts';
import { dropRetries, failAttempt } from '../jobs/retrying.ts';
import { takeStatus } from '../jobs/status.ts';
import { abridge } from '../run/incidents.ts';
import { about, type Run } from '../run/run.ts';
import { findCatch, handOver, passUp } from '../run/throwing.ts';
import { disarm, timersOf } from '../run/timers.ts';
import type { JobWait } from '../state/waits.ts';
import { Rejected, requireWait } from './rejection.ts';
import { ring } from './timers.ts';
import type { CommandOf } from './types.ts';

const MAX_MESSAGE_LENGTH = 4000;

const stale = (): Rejected =>
  new Rejected(
    'conflict',
    'STALE_LEASE',
    'This attempt is over: another, or a status job, has been handed out. Stop working on the job, and poll for the next.',
  );

function begin(run: Run, job: JobWait, attempt: Attempt): void {
  if (job.status !== 'ready' || attempt.attempt !== job.attempt) throw stale();
  disarm(run, job, ['scheduleToClose']);
  run.emit({ type: 'JobHandedOut', ...about(job), ...attempt });
  noteHandOut(run, job, attempt.attempt);
  setEffect(run, job.effect, 'submitted');
  armDeadline(run, job, 'startToClose');
}

/** The job is handed out only if it is `running` afterwards: a time-out or a lapse that is overdue goes first. */
export function handOutJob(run: Run, { serial, attempt }: CommandOf<'HandOutJob'>): void {
  const job = requireWait(run.state, 'job', serial);
  if (!job.tracked) return;
  const overdue = job.status === 'ready' && timersOf(run, job).find(({ dueAt }) => dueAt <= run.now);
  if (!overdue) return begin(run, job, attempt);
  ring(run, overdue);
  // Another step may have used the approval since the timer was armed, and then it holds nothing up.
  if (overdue.purpose === 'approval' && serial in run.state.waits && job.status === 'ready')
    handOutJob(run, { type: 'HandOutJob', serial, attempt });
}

/** A host that plays the worker itself, as in a test, may answer a job that it never handed out. */
function answered(run: Run, { serial, attempt }: { serial: number; attempt: Attempt }): JobWait {
  const job = requireWait(run.state, 'job', serial);
  if (attempt.attempt < (job.staleBefore ?? 0)) throw stale();
  if (job.tracked && job.status !== 'running' && attempt.attempt >= job.attempt) begin(run, job, attempt);
  return job;
}

/** No worker ever heard of the attempt, so it does not count. */
export function returnJob(run: Run, { serial, attempt }: CommandOf<'ReturnJob'>): void {
  const job = requireWait(run.state, 'job', serial);
  if (job.status !== 'running' || attempt.attempt !== job.attempt) throw stale();
  if (job.interrupted || isOverdue(run, job))
    return failAttempt(run, job, attempt, { message: 'The job never reached its worker.', effect: 'absent' });
  disarm(run, job, ['scheduleToClose']);
  run.emit({ type: 'JobReturned', ...about(job) });
  setEffect(run, job.effect, job.doubt ? 'unknown' : job.attempt === 1 ? 'intended' : 'absent');
  returnGrants(run, job, attempt.attempt);
  armOffer(run, job);
}

export function completeJob(run: Run, command: CommandOf<'CompleteJob'>): void {
  const { attempt, variables } = command;
  const job = answered(run, command);
  if (job.asksAbout !== undefined) return takeStatus(run, job, attempt, variables);
  dropRetries(run, job);
  run.emit({ type: 'JobCompleted', ...about(job), ...attempt, variables });
  finishJob(run, job, variables);
}

export function failJob(run: Run, command: CommandOf<'FailJob'>): void {
  const { attempt, failure } = command;
  failAttempt(run, answered(run, command), attempt, failure.timeout ? { ...failure, errorType: TIMEOUT } : failure);
}

export function throwFromJob(run: Run, command: CommandOf<'ThrowFromJob'>): void {
  const { attempt, code, message, variables } = command;
  const job = answered(run, command);
  if (job.asksAbout !== undefined) {
    return failAttempt(run, job, attempt, { message: `It threw the error "${code}", which a status job cannot do.` });
  }
  const activation = run.activation(job.activation);
  const thrown = { kind: 'error', code } as const;
  const caught = job.interrupted ? undefined : findCatch(run, activation, thrown);
  dropRetries(run, job);
  run.emit({
    type: 'JobThrew',
    ...about(job),
    ...attempt,
    code,
    ...(message !== undefined && { message: abridge(message, MAX_MESSAGE_LENGTH) }),
    variables,
    caught: caught !== undefined,
  });
  // The receiver has answered for the key itself, and so for every attempt.
  setEffect(run, job.effect, 'absent');
  if (job.interrupted) closeDoubt(run, job);
  else if (caught) handOver(run, activation, caught, thrown, variables);
  else passUp(run, activation, code, variables, { stage: 'job' });
}
