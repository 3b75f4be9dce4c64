import type { Workflow } from '@millrace/api';
import { HOLD_MS, type Closings } from './closings.ts';
import { MAX_DELAY_MS, MillraceError, wholeNumber } from './errors.ts';
import type { Caller, CallOptions } from './http/caller.ts';

export interface ResultOptions extends CallOptions {
  /** Rejects with the code `STILL_RUNNING` after this long. Defaults to waiting for ever. */
  timeoutMs?: number;
}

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

const hasEnded = ({ status }: Workflow): boolean => status !== 'running' && status !== 'continued';

export async function awaitResult(
  caller: Caller,
  closings: Closings,
  workflowId: string,
  options: ResultOptions,
): Promise<Workflow> {
  const { timeoutMs = Infinity } = options;
  const overdue =
    timeoutMs === Infinity
      ? undefined
      : AbortSignal.timeout(wholeNumber('timeoutMs', timeoutMs, 0, MAX_DELAY_MS - GRACE_MS) + GRACE_MS);
  const signal = overdue && options.signal ? AbortSignal.any([overdue, options.signal]) : (overdue ?? options.signal);
  const deadline = performance.now() + timeoutMs;
  let last: Workflow | undefined;

  try {
    const closed = await closings.wait(workflowId, deadline, signal);
    if (closed && hasEnded(closed)) return closed;
    do {
      const holdMs = Math.ceil(Math.min(HOLD_MS, deadline - performance.now()));
      const query = holdMs > 0 ? { wait: `${holdMs}ms` } : {};
      last = await caller.call('getWorkflow', { id: workflowId, query, holdMs: HOLD_MS, signal });
      if (hasEnded(last)) return last;
    } while (performance.now() < deadline);
  } catch (error) {
    if (!overdue?.aborted || error !== overdue.reason) throw error;
  }
  throw stillRunning(workflowId, timeoutMs, last);
}
