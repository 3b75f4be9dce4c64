import type { Attempt, JobWait } from '@millrace/engine';
import type { OpenWait } from '../host/instances.ts';
import type { MemoryHost } from '../host/memory-host.ts';
import { Refusal } from '../host/refusal.ts';
import { answerTo } from '../host/views.ts';
import type { Outcome } from './outcome.ts';

const LOSSES = {
  JOB_GONE: 'The job has ended, or its step was interrupted.',
  JOB_CANCELED: "The job's step was interrupted. Stop, and answer: compensation waits for that.",
  STALE_LEASE: 'This attempt is over: it was answered, timed out or lost its lease.',
};

const lossOf = (code: keyof typeof LOSSES): Refusal => new Refusal({ code, message: LOSSES[code] });

/** One attempt of a job, from its hand-out on. */
export class Lease {
  /** Another attempt has been handed out. The engine knows that only of a tracked job. */
  isSuperseded = false;

  private isAnswered = false;
  private readonly controller = new AbortController();
  private readonly host: MemoryHost;
  private readonly open: OpenWait<'job'>;
  private readonly about: { serial: number; attempt: Attempt };

  constructor(host: MemoryHost, open: OpenWait<'job'>) {
    this.host = host;
    this.open = open;
    this.about = answerTo(open, host.now);
    if (open.wait.tracked) host.send(open.instance, { type: 'HandOutJob', ...this.about });
  }

  get signal(): AbortSignal {
    return this.controller.signal;
  }

  /** The engine still waits for its answer. */
  get isRunning(): boolean {
    const { job } = this;
    return (
      !this.isAnswered &&
      job?.attempt === this.about.attempt.attempt &&
      job.status === (job.tracked ? 'running' : 'ready')
    );
  }

  /** An answer can come late, but not after the job's end or the next hand-out. */
  get isAnswerable(): boolean {
    return (
      !this.isAnswered &&
      !this.isSuperseded &&
      this.job !== undefined &&
      this.about.attempt.attempt >= (this.job.staleBefore ?? 0)
    );
  }

  private get job(): JobWait | undefined {
    return this.host.wait('job', this.open.key)?.wait;
  }

  /** Tells the handler what a heartbeat would find. */
  check(): void {
    if (this.isAnswered) return;
    if (!this.isRunning) this.controller.abort(this.loss());
    else if (this.job?.interrupted) this.controller.abort(lossOf('JOB_CANCELED'));
  }

  /** As in the SDK, a failure adds nothing to an attempt that is already over. */
  answer(outcome: Outcome): void {
    if (!this.isAnswerable) throw this.loss();
    if (outcome.type === 'FailJob' && !this.isRunning) return;
    this.host.send(this.open.instance, { ...outcome, ...this.about });
    // A lost lease is no answer: the worker has yet to hear of it, and its result may still come.
    this.isAnswered = outcome.type !== 'FailJob' || !outcome.failure.timeout;
  }

  private loss(): Refusal {
    return lossOf(this.job ? 'STALE_LEASE' : 'JOB_GONE');
  }
}
