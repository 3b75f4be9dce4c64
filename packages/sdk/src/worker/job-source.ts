import type { ActivateRequest, LeasedJob } from '@millrace/api';
import { MillraceError } from '../errors.ts';
import type { Caller } from '../http/caller.ts';
import { UNEXPECTED_ANSWER } from '../http/replies.ts';
import { backOffMs, pause } from '../http/retry.ts';
import type { WorkerSettings } from './options.ts';
import { withSharedValues } from './shared-values.ts';

const POLL_MS = 30_000;
const MAX_JOBS_PER_POLL = 1000;
/** A server that is shutting down answers polls at once, with nothing. */
const MIN_EMPTY_POLL_MS = 100;
const REPORT_EVERY_MS = 60_000;

/** Asking again would get the same refusal. A proxy's 404, while the server behind it restarts, is not of that kind. */
function isFatal(error: unknown): boolean {
  if (!(error instanceof MillraceError)) return true;
  const { status, code } = error;
  if (status === 401 || status === 403 || code === 'INVALID_VALUE') return true;
  return status >= 400 && status < 500 && status !== 408 && status !== 429 && code !== UNEXPECTED_ANSWER;
}

/** Long-polls for jobs, through outages of any length. */
export class JobSource {
  private readonly caller: Caller;
  private readonly types: string[];
  private readonly settings: WorkerSettings;
  private failures = 0;
  private reportedAt = -Infinity;

  constructor(caller: Caller, types: string[], settings: WorkerSettings) {
    this.caller = caller;
    this.types = types;
    this.settings = settings;
  }

  requestFor(slots: number): ActivateRequest {
    const { name: worker, buildId, leaseMs, taskQueue, fetchVariables } = this.settings;
    const [types, max, lease] = [this.types, Math.min(slots, MAX_JOBS_PER_POLL), `${leaseMs}ms`];
    return { types, worker, buildId, taskQueue, fetchVariables, shareValues: true, max, lease };
  }

  /** Up to `max` jobs; perhaps none. After `stopping` it still returns what the server had already handed out. */
  async next(max: number, stopping: AbortSignal): Promise<LeasedJob[]> {
    const startedAt = performance.now();
    try {
      const answer = await this.caller.call('activateJobs', {
        body: { ...this.requestFor(max), wait: `${POLL_MS}ms` },
        holdMs: POLL_MS,
        withdraw: stopping,
        onRetry: (error) => this.reportOutage(error),
      });
      this.failures = 0;
      const jobs = withSharedValues(answer);
      if (!jobs.length && performance.now() - startedAt < MIN_EMPTY_POLL_MS) await pause(MIN_EMPTY_POLL_MS, stopping);
      return jobs;
    } catch (error) {
      if (stopping.aborted) return [];
      if (isFatal(error)) throw error;
      this.reportOutage(error);
      await pause(backOffMs(++this.failures), stopping);
      return [];
    }
  }

  private reportOutage(error: unknown): void {
    if (performance.now() - this.reportedAt < REPORT_EVERY_MS) return;
    this.reportedAt = performance.now();
    this.settings.report('A poll for jobs failed, and will be repeated', error);
  }
}
