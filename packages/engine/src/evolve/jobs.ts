import type { Event, EventOf, JobEvent } from '../events.ts';
import type { InstanceState } from '../state/instance.ts';
import type { JobStatus, JobWait } from '../state/waits.ts';
import { interruptJob } from './effects.ts';
import { addWait, dropWait, factsOf, getWait } from './waits.ts';

function endAttempt(job: JobWait, event: EventOf<'JobFailed' | 'JobThrew'>, status: JobStatus): void {
  job.status = status;
  // A late answer belongs to an attempt that was counted when its lease ran out.
  if (event.attempt < job.attempt) return;
  job.attempt++;
  job.failures++;
}

function fail(job: JobWait, event: EventOf<'JobFailed'>): void {
  // What a worker says after its attempt has timed out is mostly an echo of that.
  const isEcho = event.attempt < job.attempt && event.retryable !== false;
  endAttempt(job, event, event.next);
  if (event.final) job.final = true;
  const { message, errorType, retryable, timeout } = event;
  if (job.statusJobType === undefined || isEcho) return;
  job.lastFailure = {
    message,
    ...(errorType !== undefined && { errorType }),
    ...(retryable !== undefined && { retryable }),
    ...(timeout && { timeout }),
  };
}

function handOut(state: InstanceState, { serial, attempt, worker, leasedAt }: EventOf<'JobHandedOut'>): void {
  const job = getWait(state, 'job', serial);
  Object.assign(job, { status: 'running', handOut: { attempt, worker, leasedAt }, staleBefore: attempt });
  if (job.doubt) job.doubt.since ??= leasedAt;
  // From here on only the status job may say what became of the doubtful attempt.
  const doubtful = job.asksAbout === undefined ? undefined : getWait(state, 'job', job.asksAbout);
  if (doubtful) doubtful.staleBefore = doubtful.attempt;
}

function renewBudget(job: JobWait, { pastKeyExpiry }: EventOf<'JobRenewed'>): void {
  job.failures = 0;
  delete job.final;
  delete job.lastFailure;
  if (pastKeyExpiry) delete job.doubt?.since;
}

export const isJobEvent = (event: Event): event is JobEvent =>
  event.type.startsWith('Job') && event.type !== 'JobCanceled';

export function evolveJobs(state: InstanceState, event: JobEvent): void {
  if (event.type === 'JobCreated') {
    addWait(state, { kind: 'job', since: state.clock, status: 'ready', attempt: 1, failures: 0, ...factsOf(event) });
    return;
  }
  const job = getWait(state, 'job', event.serial);
  switch (event.type) {
    case 'JobHandedOut':
      return handOut(state, event);
    case 'JobOffered':
    case 'JobReturned':
      job.status = 'ready';
      return;
    case 'JobDeferred':
      job.status = 'backingOff';
      return;
    case 'JobGivenUp':
      Object.assign(job, { status: 'held', final: true });
      return;
    case 'JobRenewed':
      return renewBudget(job, event);
    case 'JobFailed':
      return fail(job, event);
    case 'JobThrew':
      return event.caught ? dropWait(state, event.serial) : endAttempt(job, event, 'held');
    case 'JobInterrupted':
      return interruptJob(state, event);
    case 'JobCompleted':
      return dropWait(state, event.serial);
    default:
      throw new Error(`Unknown event ${JSON.stringify(event satisfies never)}: a newer Millrace wrote this history`);
  }
}
