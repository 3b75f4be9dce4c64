import type { Json } from '@millrace/feel';
import type { Failure } from '../events.ts';
import { cancelDependents } from '../run/closing.ts';
import { abridge, Fault, raiseIncident } from '../run/incidents.ts';
import type { Reading } from '../run/reading.ts';
import { about, type Run } from '../run/run.ts';
import { findExactCatch, handOver } from '../run/throwing.ts';
import type { JobWait } from '../state/waits.ts';

/** The `errorType` of every failure that is the engine's finding, not a worker's: a time-out or a lost lease. */
export const TIMEOUT = 'Timeout';

/** An entry of the ledger may be from a version that the instance has left. */
export const nameOf = (run: Reading, { elementId }: { elementId: string }): string =>
  `"${run.process.nodes.get(elementId)?.name?.replaceAll(/\s+/g, ' ') ?? elementId}"`;

const CHOICES = 'Complete the step if it happened, throw an error if it did not and should not, or retry';

export function parkJob(run: Run, job: JobWait, fault: Fault): void {
  cancelDependents(run, job);
  if (!job.final || job.status !== 'held') run.emit({ type: 'JobGivenUp', ...about(job), cause: fault.code });
  fault.effect = job.effect;
  raiseIncident(run, run.activation(job.activation), fault, { stage: 'job' });
}

export function effectUnknown(run: Run, job: JobWait, why: string): Fault {
  const retry = job.statusJobType === undefined ? 'to run it again under the same key' : 'to ask again';
  const message = `It is not known whether ${nameOf(run, job)} took effect. ${why} Look up the key ${job.operationKey}.`;
  return new Fault('EFFECT_UNKNOWN', `${message} ${CHOICES} ${retry}.`);
}

export function effectPartial(run: Run, job: JobWait, result: Json | undefined): Fault {
  const found = result == null ? '' : `: ${abridge(JSON.stringify(result), 500)}`;
  const message = `${nameOf(run, job)} took effect only in part${found}. Look up the key ${job.operationKey}, and finish or undo it.`;
  return new Fault('EFFECT_PARTIAL', `${message} ${CHOICES} to ask again.`);
}

export function keyExpired(run: Run, job: JobWait): Fault {
  const message =
    `It is not known whether ${nameOf(run, job)} took effect, and by the next attempt the receiver may have forgotten ` +
    `the key ${job.operationKey}, so that attempt could act twice. Look it up.`;
  return new Fault('KEY_EXPIRED', `${message} ${CHOICES} if it is safe to run again.`);
}

function faultFor(run: Run, job: JobWait, { message, errorType, timeout }: Failure): Fault {
  const isOverdue = timeout === 'scheduleToStart' || timeout === 'scheduleToClose';
  const count = job.failures === 1 ? 'once' : `${job.failures} times`;
  const what = isOverdue ? `timed out: ${message}` : `failed ${count}: ${message}`;
  const fault = job.doubt
    ? effectUnknown(run, job, `It ${what.replace(/\.?$/, '.')}`)
    : new Fault(isOverdue ? 'JOB_TIMED_OUT' : 'JOB_FAILED', `${nameOf(run, job)} ${what}`);
  fault.errorType = errorType;
  return fault;
}

/** No attempt is left. An error event with exactly the failure's type takes over, or else the instance parks. */
export function giveUp(run: Run, job: JobWait, failure: Failure): void {
  const activation = run.activation(job.activation);
  const code = failure.errorType;
  const caught = code === undefined ? undefined : findExactCatch(run, activation, code);
  if (code !== undefined && caught) handOver(run, activation, caught, { kind: 'error', code }, {});
  else parkJob(run, job, faultFor(run, job, failure));
}
