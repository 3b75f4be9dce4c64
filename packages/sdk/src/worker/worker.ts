import type { ActivateRequest, LeasedJob } from '@millrace/api';
import { invalidArgument } from '../errors.ts';
import type { Caller } from '../http/caller.ts';
import { Completions } from './completions.ts';
import type { JobHandler, JobHandlers } from './job.ts';
import { JobSource } from './job-source.ts';
import { readWorkerSettings, type WorkerOptions, type WorkerSettings } from './options.ts';
import { runJob } from './run-job.ts';
import { Slots } from './slots.ts';

export interface Worker {
  /** Resolves once the worker has stopped. It rejects if the worker had to stop by itself, as when its key is refused. */
  readonly done: Promise<void>;
  /** Stops polling, and resolves when every job that the worker was handed has run and been answered. */
  stop(this: void): Promise<void>;
}

export function readHandlers(handlers: JobHandlers): Map<string, JobHandler> {
  const byType = new Map(typeof handlers === 'object' ? Object.entries(handlers ?? {}) : []);
  if (byType.size === 0) throw invalidArgument("A worker needs a handler, as in work({ 'charge-card': charge }).");
  for (const [type, handler] of byType) {
    if (typeof handler !== 'function') throw invalidArgument(`The handler of "${type}" must be a function.`);
  }
  return byType;
}

const unasked: JobHandler = ({ type }) => {
  throw new Error(`This worker has no handler for "${type}", and did not ask for such jobs.`);
};

/** One poll at a time asks for a job for each free slot, and each completion for one in its place. */
async function work(
  caller: Caller,
  handlers: Map<string, JobHandler>,
  settings: WorkerSettings,
  stopping: AbortSignal,
): Promise<void> {
  const source = new JobSource(caller, [...handlers.keys()], settings);
  const slots = new Slots(settings.concurrency);
  const take = (jobs: LeasedJob[]): void => {
    for (const job of jobs) {
      slots.take();
      void runJob(bench, job, handlers.get(job.type) ?? unasked).then(() => slots.giveBack());
    }
  };
  const requestFor = (freed: number): ActivateRequest | undefined => {
    // A result that was refused keeps its slot, though a job came in its place. That is made up for here.
    const room = freed + Math.min(0, slots.free);
    return isPolling && !stopping.aborted && room > 0 ? source.requestFor(room) : undefined;
  };
  const bench = { caller, settings, completions: new Completions(caller, { requestFor, take }) };
  let isPolling = true;
  try {
    while (!stopping.aborted) {
      take(await source.next(slots.free, stopping));
      await slots.untilWorthPolling();
    }
  } catch (error) {
    settings.report('Stopped, because the poll for jobs was refused', error);
    throw error;
  } finally {
    isPolling = false;
    await slots.untilAllFree();
  }
}

export function startWorker(caller: Caller, handlers: JobHandlers, options: WorkerOptions): Worker {
  const stopping = new AbortController();
  const done = work(caller, readHandlers(handlers), readWorkerSettings(options), stopping.signal);
  // The failure has gone to `onError`, so a program that does not await `done` need not crash.
  const ended = done.catch(() => undefined);
  return {
    done,
    stop() {
      stopping.abort();
      return ended;
    },
  };
}
