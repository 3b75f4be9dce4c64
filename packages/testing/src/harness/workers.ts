import { visibleVariables } from '@millrace/engine';
import type { Json } from '@millrace/feel';
import type { OpenWait } from '../host/instances.ts';
import type { MemoryHost } from '../host/memory-host.ts';
import { Refusal } from '../host/refusal.ts';
import { summaryOf } from '../host/views.ts';
import type { Job, JobHandler, JobHandlers, TakenJob } from './job.ts';
import { Lease } from './lease.ts';
import { attempt, type Outcome } from './outcome.ts';
import { overTheWire } from './wire.ts';

const LEASE_LOST: Outcome = {
  type: 'FailJob',
  failure: { message: 'The worker gave no answer before its lease ran out.', timeout: 'lease' },
};

/** Runs handlers for a host's jobs: one at a time, oldest first, so that a test goes the same way on every run. */
export class Workers {
  private readonly handlers = new Map<string, JobHandler>();
  /** The latest attempt of each open job that has had one. */
  private readonly leases = new Map<string, Lease>();
  private readonly checkpoints = new Map<string, Json>();
  private readonly host: MemoryHost;

  constructor(host: MemoryHost) {
    this.host = host;
  }

  add<Input>(handlers: JobHandlers<Input>): void {
    for (const [type, handler] of Object.entries(handlers)) {
      if (typeof handler !== 'function') {
        const message = `The handler of "${type}" must be a function, such as () => ({ total: 40 }).`;
        throw new Refusal({ code: 'INVALID_HANDLER', message });
      }
      // As in the SDK, `Input` is the handler's own claim about the variables.
      this.handlers.set(type, handler as unknown as JobHandler);
    }
  }

  /** Works, and lets the clock run, until `time`. Jobs without a handler are left waiting. */
  async workUntil(time = this.host.now): Promise<void> {
    for (let turns = 0; turns <= this.host.maxCommands;) {
      const done = await this.workOffered();
      turns += done + 1;
      if (done > 0) continue;
      if (this.host.now >= time) return;
      this.host.runUntil(Math.min(time, this.host.nextDueAt() ?? time));
    }
    throw this.host.neverQuiet();
  }

  /** A handler or the test has this job in hand. */
  holds(key: string): boolean {
    return this.leases.get(key)?.isRunning ?? false;
  }

  take(open: OpenWait<'job'>): TakenJob {
    const lease = this.handOut(open);
    const answer = async (outcome: Outcome): Promise<void> => {
      lease.answer(outcome);
      await this.workUntil();
    };
    return {
      ...this.jobOf(open, lease.signal),
      complete: async (variables) => answer(await attempt(() => variables)),
      fail: async (error) => answer(await attempt(() => Promise.reject(error))),
      loseLease: () => answer(LEASE_LOST),
    };
  }

  private async workOffered(): Promise<number> {
    this.checkLeases();
    let done = 0;
    for (const { key } of this.host.waits('job')) {
      const open = this.host.wait('job', key);
      const handler = open?.wait.status === 'ready' && !this.holds(key) && this.handlers.get(open.wait.jobType);
      if (!open || !handler) continue;
      await this.run(open, handler);
      done++;
    }
    return done;
  }

  private checkLeases(): void {
    for (const [key, lease] of this.leases) {
      lease.check();
      if (!this.host.wait('job', key)) this.leases.delete(key);
    }
  }

  private handOut(open: OpenWait<'job'>): Lease {
    const earlier = this.leases.get(open.key);
    earlier?.check();
    if (earlier) earlier.isSuperseded = true;
    const lease = new Lease(this.host, open);
    this.leases.set(open.key, lease);
    return lease;
  }

  private async run(open: OpenWait<'job'>, handler: JobHandler): Promise<void> {
    const lease = this.handOut(open);
    const outcome = await attempt(() => handler(this.jobOf(open, lease.signal)));
    // A handler may itself call the engine, and so end its own attempt.
    if (lease.isAnswerable) lease.answer(outcome);
  }

  private jobOf({ key, instance, wait }: OpenWait<'job'>, signal: AbortSignal): Job {
    const { executionId, workflowId, workflowType } = summaryOf(instance);
    return {
      key,
      type: wait.jobType,
      attempt: wait.attempt,
      operationKey: wait.operationKey,
      workflowId,
      workflowType,
      executionId,
      elementId: wait.elementId,
      variables: structuredClone(visibleVariables(instance.state, wait.activation)),
      headers: { ...wait.headers },
      compensates: wait.compensates ?? null,
      ...(wait.inDoubt && { inDoubt: true }),
      checkpoint: this.checkpoints.get(key) ?? null,
      ...(wait.heartbeatMs !== undefined && { heartbeatMs: wait.heartbeatMs }),
      signal,
      saveCheckpoint: async (checkpoint): Promise<void> => {
        signal.throwIfAborted();
        this.checkpoints.set(key, overTheWire(checkpoint, 'checkpoint'));
      },
    };
  }
}
