import type { Workflow } from '@millrace/api';
import { MAX_DELAY_MS, MillraceError, wholeNumber } from './errors.ts';
import type { Caller, CallOptions } from './http/caller.ts';

export interface ResultOptions extends CallOptions {
  /** Rejects with the code `STILL_RUNNING` after this long. Defaults to waiting for ever. */
  timeoutMs?: number;
}

const POLL_MS = 30_000;
/** Lets the answer to the last poll arrive, so that even a time-out of 0 finds an instance that has closed. */
const GRACE_MS = 1000;

function stillRunning(workflowId: string, timeoutMs: number, last: Workflow | undefined): MillraceError {
  const incident = last?.incidents[0];
  const state = incident
    ? `It is parked at "${incident.elementId}": ${incident.message}`
    : last
      ? `It waits at: ${last.active.join(', ')}.`
      : 'The server has not answered.';
  const detail = `The workflow "${workflowId}" did not close within ${timeoutMs} ms. ${state}`;
  return new MillraceError({ code: 'STILL_RUNNING', detail });
}

export async function awaitResult(caller: Caller, workflowId: string, options: ResultOptions): Promise<Workflow> {
  const { timeoutMs = Infinity } = options;
  const overdue =
    timeoutMs === Infinity
      ? undefined
      : AbortSignal.timeout(wholeNumber('timeoutMs', timeoutMs, 0, MAX_DELAY_MS - GRACE_MS) + GRACE_MS);
  const signal = overdue && options.signal ? AbortSignal.any([overdue, options.signal]) : (overdue ?? options.signal);
  const deadline = performance.now() + timeoutMs;
  let last: Workflow | undefined;

  try {
    do {
      const holdMs = Math.ceil(Math.min(POLL_MS, deadline - performance.now()));
      const query = holdMs > 0 ? { wait: `${holdMs}ms` } : {};
      last = await caller.call('getWorkflow', { id: workflowId, query, holdMs: POLL_MS, signal });
      if (last.status !== 'running' && last.status !== 'continued') return last;
    } while (performance.now() < deadline);
  } catch (error) {
    if (!overdue?.aborted || error !== overdue.reason) throw error;
  }
  throw stillRunning(workflowId, timeoutMs, last);
}
