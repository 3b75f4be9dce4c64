import type { LeasedJob } from '@millrace/api';
import { MillraceError } from '../errors.ts';
import type { Caller } from '../http/caller.ts';
import type { Completions } from './completions.ts';
import type { Job, JobHandler } from './job.ts';
import { isGone, Lease } from './lease.ts';
import type { WorkerSettings } from './options.ts';
import { invalidResult, runHandler, type Outcome } from './outcome.ts';

/** What the jobs of one worker share. */
export interface Workbench {
  caller: Caller;
  completions: Completions;
  settings: WorkerSettings;
}

function jobFor({ leaseToken: _token, ...facts }: LeasedJob, lease: Lease): Job {
  return {
    get signal() {
      return lease.signal;
    },
    saveCheckpoint: (checkpoint) => lease.saveCheckpoint(checkpoint),
    ...facts,
  };
}

/** An error that is not a `MillraceError` comes from a getter or a `toJSON` of the result. */
const blamesResult = (error: unknown): boolean =>
  !(error instanceof MillraceError) || error.code === 'INVALID_VALUE' || error.status === 400 || error.status === 413;

async function answer(bench: Workbench, job: LeasedJob, { route, body }: Outcome): Promise<void> {
  const { key, leaseToken } = job;
  try {
    if (route === 'completeJob') await bench.completions.send(key, { ...body, leaseToken });
    else await bench.caller.call(route, { id: key, body: { ...body, leaseToken } });
  } catch (error) {
    if (route === 'failJob' || !blamesResult(error)) throw error;
    await answer(bench, job, invalidResult(error instanceof Error ? error.message : String(error)));
  }
}

/** Runs one attempt and reports how it ended. It never rejects. */
export async function runJob(bench: Workbench, job: LeasedJob, handler: JobHandler): Promise<void> {
  const { caller, settings } = bench;
  const lease = new Lease(caller, job, settings);
  try {
    const outcome = await runHandler(handler, jobFor(job, lease));
    if (lease.checkpoints) await lease.checkpoints;
    lease.endHandler();
    // A late result may still count. A failure adds nothing where the lost lease has already failed the attempt.
    if (lease.isAwaited || outcome.route !== 'failJob') await answer(bench, job, outcome);
  } catch (error) {
    // A handler that was told of the loss needs no second notice.
    if (lease.loss && isGone(error)) return;
    settings.report(`The answer to job ${job.key} (${job.type}) of "${job.workflowId}" was not recorded`, error);
  } finally {
    lease.release();
  }
}
