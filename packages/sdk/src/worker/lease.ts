import type { Json, LeasedJob } from '@millrace/api';
import { MillraceError } from '../errors.ts';
import type { Caller } from '../http/caller.ts';
import type { WorkerSettings } from './options.ts';

const MIN_HEARTBEAT_TIMEOUT_MS = 2000;

export const isGone = (error: unknown): error is MillraceError =>
  error instanceof MillraceError && error.status === 409;

/** Keeps one job's lease alive until `release`. A quick job pays only for a timer: the rest is made on demand. */
export class Lease {
  /** The server's word that the lease is lost, or the job is cancelled or gone. */
  loss: MillraceError | undefined;
  /** The engine still waits for this attempt's answer. For a cancelled job it does, before it compensates. */
  isAwaited = true;
  /** Settles when the checkpoints given so far have been stored or refused. */
  checkpoints: Promise<unknown> | undefined;

  private readonly caller: Caller;
  private readonly job: LeasedJob;
  private readonly settings: WorkerSettings;
  private readonly intervalMs: number;
  private readonly timer: NodeJS.Timeout;
  private handler: AbortController | undefined;
  private heartbeat: AbortController | undefined;
  private handlerEnded = false;

  constructor(caller: Caller, job: LeasedJob, settings: WorkerSettings) {
    this.caller = caller;
    this.job = job;
    this.settings = settings;
    this.intervalMs = Math.floor(Math.min(settings.leaseMs, job.heartbeatMs ?? Infinity) / 3);
    this.timer = setInterval(() => void this.renew(), this.intervalMs);
  }

  get signal(): AbortSignal {
    this.handler ??= new AbortController();
    if (this.loss) this.handler.abort(this.loss);
    return this.handler.signal;
  }

  /** They go one after the other, so that an older one never replaces a newer. */
  saveCheckpoint(checkpoint: Json): Promise<void> {
    const { key: id, leaseToken } = this.job;
    const saved = Promise.resolve(this.checkpoints).then(async () => {
      await this.caller.call('heartbeatJob', { id, body: { leaseToken, checkpoint } });
    });
    this.checkpoints = saved.catch((error: unknown) => {
      if (isGone(error)) this.lose(error);
    });
    return saved;
  }

  /** From here on a refused heartbeat may only mean that it came after our own answer. */
  endHandler(): void {
    this.handlerEnded = true;
  }

  release(): void {
    clearInterval(this.timer);
    this.heartbeat?.abort();
  }

  private lose(error: MillraceError): void {
    // The heartbeats of a cancelled job go on, since its handler may still be acting.
    if (error.code !== 'JOB_CANCELED') {
      clearInterval(this.timer);
      this.isAwaited = false;
    }
    if (this.handlerEnded) return;
    this.loss ??= error;
    this.handler?.abort(this.loss);
  }

  private async renew(): Promise<void> {
    if (this.heartbeat) return;
    this.heartbeat = new AbortController();
    const { signal } = this.heartbeat;
    const { key: id, leaseToken } = this.job;
    // On a dead connection there must be time left for another try.
    const timeoutMs = Math.max(MIN_HEARTBEAT_TIMEOUT_MS, this.intervalMs);
    try {
      await this.caller.call('heartbeatJob', { id, body: { leaseToken }, signal, timeoutMs });
    } catch (error) {
      if (isGone(error)) this.lose(error);
      else if (!signal.aborted) this.settings.report(`The lease of job ${id} was not renewed`, error);
    }
    this.heartbeat = undefined;
  }
}
