import type { JsonObject } from '@millrace/feel';
import type { Failure } from '../events.ts';
import { cancelWaits } from '../run/closing.ts';
import { abridge, Fault, raiseIncident } from '../run/incidents.ts';
import { backOffMs, definitionOf } from '../run/jobs.ts';
import { advance } from '../run/lifecycle.ts';
import { passOut } from '../run/mappings.ts';
import { about, type Run } from '../run/run.ts';
import { findCatch, handOver, passUp } from '../run/throwing.ts';
import { acceptResult, setLocal } from '../run/variables.ts';
import { after } from '../state/position.ts';
import { must } from '../state/records.ts';
import type { JobWait } from '../state/waits.ts';
import { requireWait } from './rejection.ts';
import type { CommandOf } from './types.ts';

const MAX_MESSAGE_LENGTH = 4000;
const MAX_STACK_LENGTH = 16_000;

/** A late answer makes moot whatever followed the loss of its lease: a back-off, an incident or a later error. */
function dropRetries(run: Run, job: JobWait): void {
  cancelWaits(run, run.activation(job.activation), (wait) => {
    if (wait.kind === 'incident') return wait.retry.stage === 'job';
    return wait.kind === 'question' ? wait.from.stage === 'job' : wait.kind === 'timer' && wait.job === job.serial;
  });
}

/** Goes on after a job, with its result. A start listener's is for its element; an end listener's, for the scope. */
export function finishJob(
  run: Run,
  { activation: id, position = { stage: 'work' } }: JobWait,
  variables: JsonObject,
): void {
  const activation = run.activation(id);
  if (position.stage === 'startListeners') setLocal(run, activation, variables);
  else if (position.stage === 'endListeners') passOut(run, activation, variables);
  else acceptResult(run, activation, variables);
  advance(run, activation, after(position));
}

export function completeJob(run: Run, { serial, attempt, variables }: CommandOf<'CompleteJob'>): void {
  const job = requireWait(run.state, 'job', serial);
  dropRetries(run, job);
  run.emit({ type: 'JobCompleted', ...about(job), ...attempt, variables });
  finishJob(run, job, variables);
}

function gaveUp(run: Run, job: JobWait, { message }: Failure): Fault {
  const name = run.node(job.elementId).name?.replaceAll(/\s+/g, ' ') ?? job.elementId;
  return new Fault(
    'JOB_FAILED',
    `"${name}" failed ${job.failures === 1 ? 'once' : `${job.failures} times`}: ${message}`,
  );
}

export function failJob(run: Run, { serial, attempt, failure }: CommandOf<'FailJob'>): void {
  const job = requireWait(run.state, 'job', serial);
  const activation = run.activation(job.activation);
  const policy = must(definitionOf(run.node(job.elementId), job), 'definition of the job').retry;
  const failures = job.failures + (attempt.attempt < job.attempt ? 0 : 1);
  const isFinal =
    failure.retryable === false || policy.nonRetryable.includes(failure.errorType ?? '') || failures >= job.maxAttempts;
  // A lost lease has already waited its time.
  const waitMs = failure.leaseLost ? 0 : backOffMs(policy, job, Math.max(1, failures));

  dropRetries(run, job);
  run.emit({
    type: 'JobFailed',
    ...about(job),
    ...attempt,
    ...failure,
    message: abridge(failure.message, MAX_MESSAGE_LENGTH),
    ...(failure.stack !== undefined && { stack: abridge(failure.stack, MAX_STACK_LENGTH) }),
    next: isFinal ? 'held' : waitMs > 0 ? 'backingOff' : 'ready',
  });
  if (isFinal) raiseIncident(run, activation, gaveUp(run, job, failure), { stage: 'job' });
  else if (waitMs > 0)
    run.emit({ type: 'TimerArmed', ...run.newWait(activation), dueAt: run.now + waitMs, job: serial });
}

export function throwFromJob(run: Run, { serial, attempt, code, message, variables }: CommandOf<'ThrowFromJob'>): void {
  const job = requireWait(run.state, 'job', serial);
  const activation = run.activation(job.activation);
  const thrown = { kind: 'error', code } as const;
  const caught = findCatch(run, activation, thrown);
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
  if (caught) handOver(run, activation, caught, thrown, variables);
  else passUp(run, activation, code, variables, { stage: 'job' });
}
