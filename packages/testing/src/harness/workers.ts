import { visibleVariables } from '@millrace/engine';
import type { Json } from '@millrace/feel';
import type { OpenWait } from '../host/instances.ts';
import type { MemoryHost } from '../host/memory-host.ts';
import { Refusal } from '../host/refusal.ts';
import { answerTo, summaryOf } from '../host/views.ts';
import type { Job, JobHandler, JobHandlers } from './job.ts';
import { attempt } from './outcome.ts';
import { overTheWire } from './wire.ts';

/** Runs handlers for a host's jobs: one at a time, oldest first, so that a test goes the same way on every run. */
export class Workers {
  private readonly handlers = new Map<string, JobHandler>();
  private readonly running = new Map<string, AbortController>();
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

  private async workOffered(): Promise<number> {
    // A handler may itself call the engine, and so interrupt its own step.
    for (const [key, controller] of this.running) if (!this.host.wait('job', key)) controller.abort();
    let done = 0;
    for (const { key } of this.host.waits('job')) {
      const open = this.host.wait('job', key);
      const handler = open?.wait.status === 'ready' && !this.running.has(key) && this.handlers.get(open.wait.jobType);
      if (!open || !handler) continue;
      await this.run(open, handler);
      done++;
    }
    return done;
  }

  private async run(open: OpenWait<'job'>, handler: JobHandler): Promise<void> {
    const controller = new AbortController();
    const answer = answerTo(open, this.host.now);
    const job = this.jobOf(open, controller.signal);
    this.running.set(open.key, controller);
    const outcome = await attempt(() => handler(job));
    this.running.delete(open.key);
    if (this.host.wait('job', open.key)) this.host.send(open.instance, { ...outcome, ...answer });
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
      checkpoint: this.checkpoints.get(key) ?? null,
      signal,
      saveCheckpoint: async (checkpoint): Promise<void> => {
        signal.throwIfAborted();
        this.checkpoints.set(key, overTheWire(checkpoint, 'checkpoint'));
      },
    };
  }
}
